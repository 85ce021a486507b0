// The columns in which payments are listed, with the way to record a refund.

import { h } from '/assets/shared/dom.js';
import { formatMoney } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { markRefunded } from '../api.js';
import { reload } from '../navigation.js';
import { showExactTime } from '../shop.js';
import { words } from '../words.js';
import { ask } from './form.js';
import { button, facts, stateBadge, twoLines } from './page.js';
import { toast } from './toast.js';

/** @import { AdminPayment } from '../types.js' */
/** @import { Column } from './table.js' */

const text = translated(
  {
    payment: 'Payment', amount: 'Amount', mark: 'Mark as refunded', marked: 'The refund is recorded.',
    first: 'This moves no money. Pay it back through your payment provider first.',
  },
  {
    payment: '支付单', amount: '金额', mark: '标记为已退款', marked: '退款已记录。',
    first: '此操作不会转账。请先通过支付渠道完成退款。',
  },
);

/** @type {Column<AdminPayment>[]} */
export const paymentColumns = [
  { name: text.payment, cell: (payment) => twoLines(h('code', {}, payment.id), showExactTime(payment.created_at)) },
  { name: text.amount, kind: 'number', cell: (payment) => formatMoney(payment.amount, payment.currency) },
  { name: words.state, cell: (payment) => twoLines(stateBadge(payment.state), payment.reason) },
  {
    name: words.actions,
    kind: 'short',
    cell: (payment) => payment.state === 'refund_due' && button(text.mark, () => askToMark(payment), { class: 'button mark-refunded' }),
  },
];

/** @param {AdminPayment} payment */
function askToMark({ id, amount, currency }) {
  const send = async () => {
    await markRefunded(id);
    toast(text.marked);
    reload();
  };
  ask({ title: text.mark, submit: text.mark, send },
    facts([[text.payment, h('code', {}, id)], [text.amount, formatMoney(amount, currency)]]), h('p', {}, text.first));
}
