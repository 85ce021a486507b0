// The shopper's orders.

/** @import { Order, OrderState } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */
/** @import { IconName, Tone } from './frame.js' */

import { h } from '/assets/shared/dom.js';
import { formatDateTime, formatMoney } from '/assets/shared/format.js';
import { path } from '/assets/shared/http.js';
import { t } from '../messages.js';
import { blank, browseLink, problemNotice } from './frame.js';
import { countdown } from './goods.js';
import { List } from './list.js';

/** @type {Record<OrderState, {tone: Tone, picture: IconName}>} */
export const orderLooks = {
  held: { tone: 'good', picture: 'check' },
  unpaid: { tone: 'warn', picture: 'clock' },
  paid: { tone: 'good', picture: 'check' },
  expired: { tone: 'plain', picture: 'clock' },
  cancelled: { tone: 'plain', picture: 'cross' },
  refund_due: { tone: 'info', picture: 'back' },
  refunded: { tone: 'plain', picture: 'back' },
};

/** @param {Order} order */
export function awaitsShopper({ state }) {
  return state === 'held' || state === 'unpaid';
}

/** @param {Order} order */
export function deadline(order) {
  return awaitsShopper(order) && order.expires_at && countdown(order.state === 'held' ? t.confirmWithin : t.payWithin, order.expires_at);
}

/** @param {View} view */
export async function ordersPage(view) {
  const orders = new List(view, view.api.orders);
  await orders.load();
  view.show(t.myOrders, () => h('div', { class: 'column' },
    h('h1', {}, t.myOrders),
    orders.items.map(row),
    orders.items.length === 0 && blank('bag', t.noOrders, browseLink()),
    problemNotice(view.problem),
    orders.moreButton()));
  view.tick(() => orders.items.find(awaitsShopper)?.expires_at);
  view.poll(5000, async () => orders.items.some(awaitsShopper) && orders.load());
}

/** @param {Order} order */
function row(order) {
  return h('a', { id: `order-${order.id}`, class: 'card order-row', href: path`/orders/${order.id}` },
    h('h2', {}, order.title, order.quantity > 1 && ` × ${order.quantity}`),
    h('strong', {}, formatMoney(order.total, order.currency)),
    deadline(order) || h('p', { class: 'muted' }, formatDateTime(order.created_at)),
    h('span', { class: `badge ${orderLooks[order.state].tone}` }, t.results[order.state].label));
}
