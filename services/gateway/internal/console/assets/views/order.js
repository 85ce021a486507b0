// One order with its payments and its history, and the way to cancel or refund it.

import { h } from '/assets/shared/dom.js';
import { formatMoney } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { getOrder, getOrderHistory, revokeOrder } from '../api.js';
import { reload, saleAddress, shopperAddress } from '../navigation.js';
import { actionTable, kindName } from '../parts/action-table.js';
import { ask, choice } from '../parts/form.js';
import { orderWords } from '../parts/order-table.js';
import { button, card, facts, heading, stateBadge } from '../parts/page.js';
import { paymentColumns } from '../parts/payment-table.js';
import { table } from '../parts/table.js';
import { toast } from '../parts/toast.js';
import { showExactTime, withShopTimes } from '../shop.js';
import { fieldNames, words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { Step, View } from '../types.js' */

const text = translated(
  {
    deadline: 'Deadline', recipient: 'Recipient', phone: 'Phone', address: 'Address', payments: 'Payments', unpaid: 'No payment has arrived.',
    history: 'History', event: 'Event', units: 'What becomes of its units?',
    restock: 'Put them back on sale', restockHint: 'The next shopper can win them.',
    retire: 'Take them out of the stock', retireHint: 'For goods that are shipped, damaged or missing.',
    cancel: { title: 'Cancel order', note: 'The shopper loses the order.', done: 'The order is cancelled.' },
    refund: { title: 'Refund order', note: 'The payment goes on the list of refunds due. This moves no money.', done: 'The refund is now due.' },
  },
  {
    deadline: '截止时间', recipient: '收货人', phone: '电话', address: '地址', payments: '支付记录', unpaid: '尚未收到付款。',
    history: '订单历史', event: '事件', units: '订单中的商品如何处理？',
    restock: '放回库存', restockHint: '其他买家可以继续抢购。',
    retire: '从库存中扣除', retireHint: '适用于已发货、损坏或缺失的商品。',
    cancel: { title: '取消订单', note: '买家将失去该订单。', done: '订单已取消。' },
    refund: { title: '订单退款', note: '该笔付款将进入待退款列表。此操作不会转账。', done: '已加入待退款列表。' },
  },
);

/** @type {Column<Step>[]} */
const stepColumns = [
  { name: words.time, kind: 'short', cell: (step) => showExactTime(step.at) },
  { name: text.event, cell: (step) => kindName(step.kind) },
  { name: words.details, cell: (step) => withShopTimes(step.detail) },
];

/** @type {View} */
export async function orderView({ id }) {
  const [order, history, actions] = await Promise.all([getOrder(id), getOrderHistory(id), actionTable({ subject: id })]);
  const { address, currency, state } = order;
  const how = state === 'paid' ? 'refund' : (state === 'held' || state === 'unpaid') && 'cancel';
  return [
    heading(order.title, [h('span', { id: 'state' }, stateBadge(state)), words.order, h('code', {}, order.id)],
      how && button(text[how].title, () => askToRevoke(id, how), { id: how, class: 'button danger' })),
    card(null, facts([
      [words.shopper, h('a', { href: shopperAddress(order.user_id) }, order.user_id)],
      [words.sale, h('a', { href: saleAddress(order.sale_id) }, order.title)],
      [fieldNames.sku, order.sku],
      [orderWords.total, `${formatMoney(order.total, currency)} (${order.quantity} × ${formatMoney(order.price, currency)})`],
      [orderWords.won, showExactTime(order.created_at)],
      [text.deadline, order.expires_at && showExactTime(order.expires_at)],
      [text.recipient, address?.recipient],
      [text.phone, address?.phone],
      [text.address, address?.address],
    ])),
    card(text.payments, table(paymentColumns, order.payments, text.unpaid)),
    card(text.history, h('div', { id: 'history' }, table(stepColumns, history.items, words.none))),
    card(words.log, actions),
  ];
}

/**
 * @param {string} id
 * @param {'cancel' | 'refund'} how
 */
function askToRevoke(id, how) {
  const { title, note, done } = text[how];
  /** @param {Record<string, string>} values */
  const send = async ({ restock }) => {
    await revokeOrder(id, how, restock === 'true');
    toast(done);
    reload();
  };
  // Paid goods may have left the warehouse, so a refund has no default.
  const radio = (/** @type {boolean} */ restock) =>
    h('input', { type: 'radio', name: 'restock', value: String(restock), required: true, checked: restock && how === 'cancel' });
  ask({ title, submit: title, send },
    h('p', {}, note),
    h('fieldset', { class: 'stack' }, h('legend', {}, text.units),
      choice(radio(true), text.restock, text.restockHint), choice(radio(false), text.retire, text.retireHint)));
}
