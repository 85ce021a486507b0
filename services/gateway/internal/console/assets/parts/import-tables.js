// What an import made of a file: its counts, its rows or its mistakes.

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { showTime, withShopTimes } from '../shop.js';
import { fieldNames, stateNames, words } from '../words.js';
import { stateBadge, twoLines } from './page.js';
import { goodsColumn, priceColumn } from './sale-table.js';
import { longTable } from './table.js';

/** @import { ProblemBody } from '/assets/shared/types.js' */
/** @import { ImportedSale, ImportSummary } from '../types.js' */
/** @import { Column } from './table.js' */

const text = translated(
  { row: 'Row', column: 'Column', mistake: 'Mistake', file: 'Whole file', result: 'Result' },
  { row: '行', column: '列', mistake: '错误', file: '整个文件', result: '结果' },
);

/** @param {ImportSummary} summary */
export function counts(summary) {
  return /** @type {const} */ (['created', 'updated', 'unchanged'])
    .map((change) => `${stateNames[change]}: ${formatCount(summary[change])}`)
    .join(' · ');
}

/** @param {NonNullable<ProblemBody['errors']>} mistakes */
export function mistakeTable(mistakes) {
  return longTable([
    { name: text.row, kind: 'short', cell: ({ row }) => h('strong', {}, row || text.file) },
    { name: text.column, kind: 'short', cell: ({ column }) => column },
    { name: text.mistake, cell: ({ message }) => message },
  ], mistakes);
}

/** @param {string} sentence */
const note = (sentence) => h('p', { class: 'notice warn' }, withShopTimes(sentence));

/** @type {Column<ImportedSale>[]} */
const rowColumns = [
  { name: text.row, kind: 'short', cell: (sale) => sale.row },
  { ...goodsColumn, cell: (sale) => h('div', {}, goodsColumn.cell(sale), sale.notes.map(note)) },
  { name: `${fieldNames.starts_at} / ${fieldNames.ends_at}`, kind: 'short', cell: (sale) => twoLines(showTime(sale.starts_at), showTime(sale.ends_at)) },
  priceColumn,
  { name: fieldNames.stock, kind: 'number', cell: (sale) => formatCount(sale.stock) },
  { name: words.details, cell: details },
  { name: text.result, kind: 'short', cell: (sale) => twoLines(stateBadge(sale.change), stateNames[sale.state]) },
];

/** @param {ImportedSale[]} sales */
export const rowTable = (sales) => longTable(rowColumns, sales);

/** @param {ImportedSale} sale */
function details({ limit, draw_at, eligibility, challenge, attributes }) {
  return [
    `${fieldNames.limit}: ${limit}`,
    draw_at && `${fieldNames.draw_at}: ${showTime(draw_at)}`,
    eligibility && `${eligibility.claim}: ${eligibility.values.join(', ')}`,
    challenge && fieldNames.challenge,
    ...attributes.map(({ name, value }) => `${name}: ${value}`),
  ].map((line) => line && h('small', {}, line));
}
