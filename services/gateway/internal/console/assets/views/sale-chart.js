// The live view's chart.

import { fill, h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { drawChart } from '../parts/chart.js';
import { select } from '../parts/form.js';
import { toastFailure } from '../parts/toast.js';
import { pastPoints, pointOf } from '../parts/unit-history.js';
import { minuteMs, now } from '../shop.js';
import { fieldNames, stateNames } from '../words.js';

/** @import { Ledger } from '/assets/shared/types.js' */
/** @import { Point } from '../parts/unit-history.js' */
/** @import { AdminSale } from '../types.js' */

const text = translated(
  {
    title: 'Units over time', taken: 'Won', span: 'Span',
    spans: { all: 'Everything', first: 'First minute', last: 'Last 10 minutes' },
    past: 'The time before you opened this page is drawn from the newest 10,000 orders, without those that have lapsed.',
  },
  {
    title: '销量走势', taken: '已抢中', span: '时间范围',
    spans: { all: '全部', first: '第一分钟', last: '最近 10 分钟' },
    past: '打开本页之前的部分根据最近 10,000 笔订单绘制，不含已失效的订单。',
  },
);

/**
 * @param {string} saleID
 * @param {AbortSignal} signal
 */
export function unitChart(saleID, signal) {
  const canvas = h('div', { id: 'chart' });
  const span = select('span', text.spans);
  span.ariaLabel = text.span;
  const legend = Object.entries({ taken: text.taken, paid: stateNames.paid, stock: fieldNames.stock })
    .map(([series, name]) => h('span', { class: series }, name));
  const element = h('section', { class: 'card stack', hidden: true },
    h('div', { class: 'spread' }, h('h2', {}, text.title), h('div', { class: 'controls legend' }, legend, span)),
    canvas, h('small', {}, text.past));

  /** @type {Point[]} */
  let points = [];
  let stock = 0;
  let untilMs = 0;

  const redraw = () => {
    if (points.length === 0) return;
    const fromMs = span.value === 'last' ? Math.max(points[0].ms, untilMs - 10 * minuteMs) : points[0].ms;
    const toMs = span.value === 'first' ? Math.min(untilMs, fromMs + minuteMs) : untilMs;
    fill(canvas, drawChart({ points, fromMs: Math.min(fromMs, toMs - 10_000), toMs, stock, width: canvas.clientWidth, label: text.title }));
  };
  span.addEventListener('change', redraw);
  const resizes = new ResizeObserver(redraw);
  resizes.observe(canvas);
  signal.addEventListener('abort', () => resizes.disconnect());

  /** @param {Point[]} past */
  const prepend = (past) => {
    points = [...past, ...points];
    redraw();
  };

  /**
   * @param {AdminSale} sale
   * @param {Ledger} ledger
   */
  const add = (sale, ledger) => {
    element.hidden = sale.state === 'draft' || sale.state === 'scheduled';
    if (element.hidden) return;
    const point = pointOf(ledger, now());
    const last = points.at(-1);
    if (!last) pastPoints(saleID, point, signal).then(prepend, toastFailure);
    const changed = last && (last.taken !== point.taken || last.paid !== point.paid);
    if (!last || changed) points.push(point);
    // After the end, the axis goes on only as far as the last order can be paid.
    untilMs = changed ? point.ms : Math.max(untilMs, Math.min(point.ms, Date.parse(sale.ends_at) + 1000 * (sale.hold_seconds + sale.pay_seconds)));
    stock = ledger.stock;
    redraw();
  };
  return { element, add };
}
