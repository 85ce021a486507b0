// How a sale looks, in the list and on its own page.

/** @import { Sale } from '/assets/shared/types.js' */

import { h } from '/assets/shared/dom.js';
import { formatCount, formatCountdown, formatMoney, minorUnits } from '/assets/shared/format.js';
import { msUntil } from '../clock.js';
import { t } from '../messages.js';
import { icon } from './frame.js';

/** @typedef {'scheduled' | 'draw' | 'open' | 'sold_out' | 'paused' | 'ended'} Phase */

/**
 * Goes by the clock and not by the last poll, so that the button opens at the very moment.
 * @param {Sale} sale
 * @returns {Phase}
 */
export function phaseOf(sale) {
  if (sale.state === 'ended' || msUntil(sale.ends_at) <= 0) return 'ended';
  if (msUntil(sale.starts_at) > 0) return 'scheduled';
  if (sale.state === 'paused') return 'paused';
  if (sale.draw_at && msUntil(sale.draw_at) > 0) return 'draw';
  return sale.state === 'sold_out' ? 'sold_out' : 'open';
}

/**
 * @param {string | undefined} url
 * @param {string | false} [stamp] Written across the picture.
 */
export function picture(url, stamp) {
  return h('div', { class: `picture ${stamp ? 'faded' : ''}` },
    // Being lazy also keeps the copies that a redraw makes and drops from loading anything.
    url ? h('img', { loading: 'lazy', referrerpolicy: 'no-referrer', alt: '', src: url }) : icon('bag'),
    stamp && h('span', { class: 'stamp' }, stamp));
}

/** @param {Sale} sale */
export function salePicture(sale) {
  const phase = phaseOf(sale);
  return picture(sale.image_url, (phase === 'sold_out' || phase === 'paused' || phase === 'ended') && t.phases[phase]);
}

/** @param {Sale} sale */
export function prices({ price, list_price, currency }) {
  const reduced = list_price && minorUnits(list_price) > minorUnits(price);
  return h('p', { class: 'prices' },
    h('strong', {}, formatMoney(price, currency)),
    reduced && h('s', {}, h('span', { class: 'visually-hidden' }, t.listPrice), formatMoney(list_price, currency)));
}

/** @param {Sale} sale */
export function badges(sale) {
  // Rounded down, so that the saving is never overstated.
  const list = minorUnits(sale.list_price || '0');
  const saving = list ? Number((100n * (list - minorUnits(sale.price))) / list) : 0;
  return h('p', { class: 'badges' },
    saving > 0 && h('span', { class: 'badge bad' }, t.saving(saving)),
    sale.draw_at && h('span', { class: 'badge info' }, t.drawBadge),
    sale.eligibility && h('span', { class: 'badge warn' }, t.membersOnly));
}

/** @param {Sale} sale */
export function stockBar(sale) {
  const phase = phaseOf(sale);
  const untouched = phase === 'scheduled' || phase === 'draw';
  const left = untouched ? sale.stock : sale.available;
  return h('div', { class: `stock ${untouched ? 'untouched' : ''}` },
    h('progress', { max: sale.stock || 1, value: left, 'aria-hidden': 'true' }),
    h('span', {}, untouched ? t.units(formatCount(left)) : t.left(formatCount(left), formatCount(sale.stock))));
}

/**
 * @param {string} label
 * @param {string} until
 */
export function countdown(label, until) {
  return h('p', { class: 'countdown', role: 'timer' },
    h('span', {}, label), h('time', { class: 'figures', datetime: until }, formatCountdown(msUntil(until))));
}
