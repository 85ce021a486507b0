// The sales that are on, and those to come grouped by their start.

/** @import { Sale } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */

import { h } from '/assets/shared/dom.js';
import { formatDay, formatTime } from '/assets/shared/format.js';
import { path } from '/assets/shared/http.js';
import { now } from '../clock.js';
import { t } from '../messages.js';
import { blank, problemNotice } from './frame.js';
import { badges, countdown, phaseOf, prices, salePicture, stockBar } from './goods.js';
import { List } from './list.js';

/** @param {View} view */
export async function homePage(view) {
  // Rounded, so that all shoppers ask for the same URL and a CDN can answer them.
  const thisHour = () => new Date(now() - (now() % 3_600_000)).toISOString().replace(/\.\d+/, '');
  const sales = new List(view, (cursor) => view.api.sales(thisHour(), cursor));
  await sales.load();

  view.show('', () => {
    const groups = groupByStart(sales.items);
    return [
      h('div', { class: 'hero' }, h('h1', {}, t.headline), h('p', {}, t.tagline)),
      ...[...groups].map(([start, group]) => section(start, group)),
      groups.size === 0 && blank('clock', t.noSales),
      problemNotice(view.problem),
      sales.moreButton(),
    ];
  });
  view.tick(() => sales.items.find((sale) => phaseOf(sale) === 'scheduled')?.starts_at);
  view.poll(3000, () => sales.load());
}

/**
 * Those that have started share the key ''.
 * @param {Sale[]} sales
 */
function groupByStart(sales) {
  /** @type {Map<string, Sale[]>} */
  const groups = new Map();
  for (const sale of sales.toSorted((a, b) => Date.parse(a.starts_at) - Date.parse(b.starts_at))) {
    const phase = phaseOf(sale);
    if (phase === 'ended') continue;
    const start = phase === 'scheduled' ? sale.starts_at : '';
    const group = groups.get(start) ?? [];
    group.push(sale);
    groups.set(start, group);
  }
  return groups;
}

/**
 * @param {string} start
 * @param {Sale[]} sales
 */
function section(start, sales) {
  const heading = start
    ? [h('h2', {}, formatTime(start), ' ', h('small', {}, formatDay(start))), countdown(t.startsIn, start)]
    : [h('h2', { class: 'live' }, t.onSaleNow)];
  return h('section', { id: `slot-${start || 'now'}`, class: 'slot' },
    h('div', { class: 'slot-head' }, heading),
    h('div', { class: 'shelf' }, sales.map(tile)));
}

/** @param {Sale} sale */
function tile(sale) {
  return h('a', { id: `sale-${sale.id}`, class: 'tile', href: path`/sales/${sale.id}` },
    salePicture(sale),
    h('div', { class: 'tile-text' }, h('h3', {}, sale.title), badges(sale), prices(sale), stockBar(sale)));
}
