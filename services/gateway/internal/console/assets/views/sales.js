// The sales of any span of days, or of one SKU.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { listSales } from '../api.js';
import { dayFields, daySpan } from '../parts/day-span.js';
import { field, filters } from '../parts/form.js';
import { card, heading, linkButton } from '../parts/page.js';
import { saleColumns } from '../parts/sale-table.js';
import { pagedTable } from '../parts/table.js';
import { dayOf, now } from '../shop.js';
import { fieldNames, words } from '../words.js';

/** @import { View } from '../types.js' */

const text = translated({ empty: 'No sales were found.' }, { empty: '没有找到活动。' });

/** @type {View} */
export async function salesView({ query: given }) {
  const query = Object.keys(given).length ? given : { from: dayOf(now()) };
  const { from, to } = daySpan(query);
  const sales = await pagedTable(saleColumns, (cursor) => listSales({ sku: query.sku?.trim(), ends_after: from, starts_before: to, cursor }), text.empty);
  return [
    heading(words.sales, null, linkButton(words.newSale, '#/sales/new', { class: 'button primary' })),
    card(null, filters('#/sales', field(fieldNames.sku, h('input', { name: 'sku', value: query.sku })), dayFields(query)), sales),
  ];
}
