// The columns in which sales are listed, and whether a sale is loaded.

import { h } from '/assets/shared/dom.js';
import { formatCount, formatDay, formatMoney, formatTime } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { saleAddress } from '../navigation.js';
import { dayMs, dayOf, now, shop } from '../shop.js';
import { fieldNames, words } from '../words.js';
import { stateBadge, twoLines } from './page.js';

/** @import { Sale } from '/assets/shared/types.js' */
/** @import { AdminSale } from '../types.js' */
/** @import { Column } from './table.js' */

const text = translated(
  { left: 'Left', loaded: 'Loaded', missing: 'Not loaded', later: 'Loads 2 days ahead' },
  { left: '剩余', loaded: '已加载', missing: '未加载', later: '开始前两天加载' },
);

/** How long before its start the scheduler loads a sale. */
const loadLeadMs = 2 * dayMs;

/** @param {AdminSale} sale */
const isComing = (sale) => sale.state !== 'draft' && sale.state !== 'ended';

/**
 * Whether a sale should be loaded by now, and is not.
 * @param {AdminSale} sale
 */
export const isMissing = (sale) => isComing(sale) && !sale.loaded && Date.parse(sale.starts_at) - loadLeadMs <= now();

/** @param {AdminSale} sale */
export const saleBadges = (sale) => [stateBadge(sale.state), ' ', loadedBadge(sale)];

/** @param {AdminSale} sale */
function loadedBadge(sale) {
  if (!isComing(sale)) return null;
  if (sale.loaded) return h('span', { class: 'badge good' }, text.loaded);
  return isMissing(sale) ? h('span', { class: 'badge bad' }, text.missing) : h('span', { class: 'badge' }, text.later);
}

/** @type {Column<Sale>} */
export const goodsColumn = {
  name: words.goods,
  cell: (sale) => twoLines(
    sale.id ? h('a', { href: saleAddress(sale.id) }, sale.title) : h('strong', {}, sale.title),
    sale.draw_at ? `${sale.sku} · ${fieldNames.draw_at}` : sale.sku),
};

/** @type {Column<Sale>} */
export const priceColumn = {
  name: fieldNames.price,
  kind: 'number',
  cell: ({ price, list_price, currency }) => twoLines(formatMoney(price, currency), list_price && h('s', {}, formatMoney(list_price, currency))),
};

/** @type {Column<AdminSale>[]} */
export const saleColumns = [
  goodsColumn,
  { name: words.time, kind: 'short', cell: hours },
  priceColumn,
  { name: text.left, kind: 'number', cell: unitsLeft },
  { name: words.state, kind: 'short', cell: saleBadges },
];

/** @param {Sale} sale */
function hours({ starts_at, ends_at }) {
  const days = dayOf(Date.parse(starts_at)) === dayOf(Date.parse(ends_at)) ? [starts_at] : [starts_at, ends_at];
  return twoLines(
    [starts_at, ends_at].map((time) => formatTime(time, shop.zone)).join(' – '),
    days.map((time) => formatDay(time, shop.zone)).join(' – '));
}

/** @param {AdminSale} sale */
function unitsLeft({ available, stock, loaded, state }) {
  // Only a loaded sale says what is left of it, but one that has not begun has sold nothing.
  const known = loaded || state === 'draft' || state === 'scheduled';
  return [
    `${known ? formatCount(available) : '–'} / ${formatCount(stock)}`,
    known && h('progress', { value: available, max: stock || 1, 'aria-hidden': 'true' }),
  ];
}
