// The table in which orders are listed.

import { h } from '/assets/shared/dom.js';
import { formatCount, formatMoney } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { listOrders } from '../api.js';
import { orderAddress, shopperAddress } from '../navigation.js';
import { showExactTime } from '../shop.js';
import { words } from '../words.js';
import { stateBadge, twoLines } from './page.js';
import { pagedTable } from './table.js';

/** @import { Order } from '/assets/shared/types.js' */
/** @import { OrderFilter } from '../types.js' */
/** @import { Column } from './table.js' */

export const orderWords = translated(
  { won: 'Won', quantity: 'Units', total: 'Total', empty: 'No orders were found.' },
  { won: '抢中时间', quantity: '数量', total: '金额', empty: '没有找到订单。' },
);

/** @type {Column<Order>[]} */
const columns = [
  { name: words.order, cell: (order) => twoLines(h('a', { href: orderAddress(order.id) }, order.title), h('code', {}, order.id)) },
  { name: words.shopper, cell: (order) => h('a', { href: shopperAddress(order.user_id) }, order.user_id) },
  { name: orderWords.won, kind: 'short', cell: (order) => showExactTime(order.created_at) },
  { name: orderWords.quantity, kind: 'number', cell: (order) => formatCount(order.quantity) },
  { name: orderWords.total, kind: 'number', cell: (order) => formatMoney(order.total, order.currency) },
  { name: words.state, kind: 'short', cell: (order) => stateBadge(order.state) },
];

/** @param {OrderFilter} filter */
export function orderTable(filter) {
  return pagedTable(columns, (cursor) => listOrders({ ...filter, cursor }), orderWords.empty);
}
