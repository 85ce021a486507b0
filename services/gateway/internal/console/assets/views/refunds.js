// The payments that are owed back, and those that have been paid back.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { listPayments } from '../api.js';
import { orderAddress } from '../navigation.js';
import { card, heading, linkButton } from '../parts/page.js';
import { paymentColumns } from '../parts/payment-table.js';
import { pagedTable } from '../parts/table.js';
import { words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { AdminPayment, View } from '../types.js' */

const text = translated(
  {
    intro: 'Money that came late, twice or in the wrong amount, or whose order was refunded. Pay it back through your payment provider, then mark it here.',
    made: 'Refunds made', nothingOwed: 'No refund is due.', nothingMade: 'No refund has been recorded.',
  },
  {
    intro: '迟到、重复、金额不符或订单已退款的付款。请先通过支付渠道退款，再在此标记。',
    made: '已退款记录', nothingOwed: '没有待退款项。', nothingMade: '还没有退款记录。',
  },
);

/** @type {Column<AdminPayment>} */
const orderColumn = { name: words.order, cell: ({ order_id }) => h('a', { href: orderAddress(order_id) }, h('code', {}, order_id)) };

/** @type {View} */
export async function refundsView({ query }) {
  const made = query.state === 'refunded';
  const read = (/** @type {string} */ cursor) => listPayments({ state: made ? 'refunded' : 'refund_due', cursor });
  return [
    made
      ? heading(text.made, null, linkButton(words.refunds, '#/refunds'))
      : heading(words.refunds, text.intro, linkButton(text.made, '#/refunds?state=refunded')),
    card(null, await pagedTable([orderColumn, ...paymentColumns], read, made ? text.nothingMade : text.nothingOwed)),
  ];
}
