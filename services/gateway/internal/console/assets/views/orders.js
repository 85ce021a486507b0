// Finding and exporting orders.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { exportURL } from '../api.js';
import { go, orderAddress } from '../navigation.js';
import { dayFields, daySpan } from '../parts/day-span.js';
import { ask, field, filters, select } from '../parts/form.js';
import { orderTable } from '../parts/order-table.js';
import { button, card, heading, linkButton } from '../parts/page.js';
import { stateNames, words } from '../words.js';

/** @import { View } from '../types.js' */

const text = translated(
  { export: 'Export for Excel', any: 'Any', byID: 'Open by order ID', orderID: 'Order ID', open: 'Open' },
  { export: '导出到 Excel', any: '全部', byID: '按订单号查找', orderID: '订单号', open: '打开' },
);

/** @type {View} */
export async function ordersView({ query }) {
  const filter = { sale_id: query.sale_id?.trim(), user_id: query.user_id, state: query.state, ...daySpan(query) };
  const { held, unpaid, paid, expired, cancelled, refund_due, refunded } = stateNames;
  return [
    heading(words.orders, null, button(text.byID, askForID), linkButton(text.export, exportURL(filter), { id: 'export', download: true })),
    card(null,
      filters('#/orders',
        field(words.shopperID, h('input', { name: 'user_id', value: query.user_id })),
        field(words.saleID, h('input', { name: 'sale_id', value: query.sale_id })),
        field(words.state, select('state', { '': text.any, held, unpaid, paid, expired, cancelled, refund_due, refunded }, query.state)),
        dayFields(query)),
      await orderTable(filter)),
  ];
}

function askForID() {
  ask({ title: text.byID, submit: text.open, send: ({ id }) => go(orderAddress(id.trim())) },
    field(text.orderID, h('input', { name: 'id', required: true })));
}
