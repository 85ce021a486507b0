// Draws a sale's units over time.

import { svg } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { locale } from '/assets/shared/i18n.js';
import { dayMs, minuteMs, shop } from '../shop.js';

/** @import { Point } from './unit-history.js' */

const height = 220;
const margin = { top: 10, right: 8, bottom: 26 };
const digitWidth = 7.5;

/**
 * It is drawn at its real width, so that the labels keep their size on a phone.
 * @param {object} chart
 * @param {Point[]} chart.points Oldest first; at least one.
 * @param {number} chart.fromMs
 * @param {number} chart.toMs
 * @param {number} chart.stock
 * @param {number} chart.width
 * @param {string} chart.label
 */
export function drawChart({ points, fromMs, toMs, stock, width, label }) {
  const top = points.reduce((most, point) => Math.max(most, point.taken), Math.max(stock, 1));
  const left = 12 + Math.ceil(digitWidth * formatCount(top).length);
  const right = Math.max(left + 1, width - margin.right);
  const bottom = height - margin.bottom;
  const y = (/** @type {number} */ units) => bottom - Math.round((units / top) * (bottom - margin.top));
  const timeAt = (/** @type {number} */ x) => fromMs + ((x - left) / (right - left)) * (toMs - fromMs);

  /**
   * Steps once a pixel, however many points there are.
   * @param {'taken' | 'paid'} series
   */
  const area = (series) => {
    let line = '';
    for (let x = left, n = 0; x <= right; x++) {
      while (points[n + 1]?.ms <= timeAt(x)) n++;
      line += `${line ? 'L' : 'M'}${x} ${y(points[n][series])}`;
    }
    return svg('g', { class: series }, svg('path', { class: 'area', d: `${line}V${bottom}H${left}Z` }), svg('path', { class: 'line', d: line }));
  };

  const levels = [...new Set([0, Math.round(top / 2), top])].map((units) =>
    svg('g', {},
      svg('path', { class: 'grid', d: `M${left} ${y(units)}H${right}` }),
      svg('text', { x: left - 8, y: y(units) + 4, 'text-anchor': 'end' }, formatCount(units))));
  const clock = clockFormat(toMs - fromMs);
  const times = Object.entries({ start: left, middle: (left + right) / 2, end: right }).map(([anchor, x]) =>
    svg('text', { x, y: height - 6, 'text-anchor': anchor }, clock.format(timeAt(x))));

  return svg('svg', { width, height, role: 'img', 'aria-label': label },
    levels, times, area('taken'), area('paid'), svg('path', { class: 'stock', d: `M${left} ${y(stock)}H${right}` }));
}

/** @param {number} spanMs */
function clockFormat(spanMs) {
  return new Intl.DateTimeFormat(locale, {
    timeZone: shop.zone,
    hour: 'numeric',
    minute: '2-digit',
    ...(spanMs < 10 * minuteMs && { second: '2-digit' }),
    ...(spanMs > dayMs && { month: 'numeric', day: 'numeric' }),
  });
}
