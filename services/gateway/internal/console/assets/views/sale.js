// One sale, live.

import { h } from '/assets/shared/dom.js';
import { formatCount, formatMoney } from '/assets/shared/format.js';
import { withQuery } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { getDraw, getLedger, getSale } from '../api.js';
import { keepFresh, redrawing, sparingly } from '../parts/live.js';
import { card, facts, heading, linkButton } from '../parts/page.js';
import { saleBadges } from '../parts/sale-table.js';
import { shop, showExactTime, showTime } from '../shop.js';
import { checkoutNames, fieldNames, stateNames, words } from '../words.js';
import { saleControls } from './sale-actions.js';
import { unitChart } from './sale-chart.js';

/** @import { Draw, Ledger } from '/assets/shared/types.js' */
/** @import { AdminSale, View } from '../types.js' */

const text = translated(
  {
    available: 'Available', backlog: 'In the queue', waiting: 'Waiting', terms: 'Terms', anyone: 'Anyone who is logged in',
    draft: 'This is a draft. Shoppers cannot see it until it is published.',
    paused: 'The sale is paused. Nobody can win, but winners can still confirm and pay.',
    due: 'Due', drawn: 'Drawn', tickets: 'Tickets', commitment: 'Commitment', seed: 'Seed', digest: 'List digest',
    seconds: (/** @type {number} */ n) => (n % 60 ? `${n} s` : `${n / 60} min`),
  },
  {
    available: '可售', backlog: '排队中', waiting: '候补/抽签', terms: '活动设置', anyone: '所有已登录的买家',
    draft: '这是草稿，发布后买家才能看到。',
    paused: '活动已暂停：无法抢购，但已抢中的买家仍可确认和付款。',
    due: '待开奖', drawn: '已开奖', tickets: '签数', commitment: '种子承诺', seed: '种子', digest: '名单摘要',
    seconds: (n) => (n % 60 ? `${n} 秒` : `${n / 60} 分钟`),
  },
);

const refreshMs = 1500;

/** @type {View} */
export async function saleView({ id, signal }) {
  const [top, tiles, terms, draw] = [h('div', { class: 'stack' }), h('dl', { id: 'ledger' }), h('div', { class: 'stack' }), h('div')];
  const chart = unitChart(id, signal);
  const showTop = redrawing(top, (/** @type {AdminSale} */ sale) => saleHeading(sale, refresh));
  const showTiles = redrawing(tiles, ledgerTiles);
  const showTerms = redrawing(terms, termsCard);
  const showDraw = redrawing(draw, (/** @type {Draw | null} */ shown) => shown && drawCard(shown));
  // The ledger reads each of the sale's orders, which takes seconds once they are millions.
  const readLedger = sparingly(() => getLedger(id));

  let latest = 0;
  async function refresh(atOnce = true) {
    const turn = ++latest;
    const [sale, ledger] = await Promise.all([getSale(id), readLedger(atOnce)]);
    // An action refreshes too, and a slow answer from before it must not undo what it showed.
    if (turn !== latest) return;
    // Without the counts that change by the second, the buttons stay put during a rush.
    const steady = { ...sale, available: 0, backlog: 0, waiting: 0 };
    showTop(steady);
    showTerms(steady);
    showTiles({ ...ledger, backlog: sale.backlog, waiting: sale.waiting });
    chart.add(sale, ledger);
    showDraw(sale.draw_at && sale.state !== 'draft' ? await getDraw(id) : null);
  }
  await refresh();
  return [top, keepFresh(() => refresh(false), refreshMs, signal), tiles, chart.element, draw, terms];
}

/**
 * @param {AdminSale} sale
 * @param {() => Promise<void>} refresh
 */
function saleHeading(sale, refresh) {
  const summary = [
    h('span', { id: 'state' }, saleBadges(sale)),
    h('span', {}, `${sale.sku} · ${formatMoney(sale.price, sale.currency)}`),
    h('span', {}, `${showTime(sale.starts_at)} – ${showTime(sale.ends_at)} (${shop.zone})`),
  ];
  return [
    heading(sale.title, summary),
    h('div', { class: 'controls' }, saleControls(sale, refresh)),
    sale.state === 'draft' && h('p', { class: 'notice info' }, text.draft),
    sale.state === 'paused' && h('p', { class: 'notice warn' }, text.paused),
  ];
}

/** @param {Ledger & Pick<AdminSale, 'backlog' | 'waiting'>} counts */
function ledgerTiles(counts) {
  const { held, unpaid, paid } = stateNames;
  const names = { stock: fieldNames.stock, available: text.available, held, unpaid, paid, backlog: text.backlog, waiting: text.waiting };
  return /** @type {(keyof typeof names)[]} */ (Object.keys(names)).map((key) => {
    const count = counts[key];
    return h('div', { class: 'card' }, h('dt', {}, names[key]), h('dd', { id: `count-${key}` }, count === null ? '–' : formatCount(count)));
  });
}

/** @param {Draw} draw */
function drawCard({ done, draw_at, tickets, commitment, seed, list_digest }) {
  const code = (/** @type {string | undefined} */ hex) => hex && h('code', {}, hex);
  return card([fieldNames.draw_at, ' ', h('span', { id: 'draw', class: `badge ${done ? 'good' : 'info'}` }, done ? text.drawn : text.due)], facts([
    [words.time, showExactTime(draw_at)],
    [text.tickets, done && formatCount(tickets ?? 0)],
    [text.commitment, code(commitment)],
    [text.seed, code(seed)],
    [text.digest, code(list_digest)],
  ]));
}

/** @param {AdminSale} sale */
function termsCard(sale) {
  const { eligibility: rule, id } = sale;
  return card(text.terms,
    facts([
      [words.saleID, h('code', {}, id)],
      [fieldNames.list_price, sale.list_price && formatMoney(sale.list_price, sale.currency)],
      [fieldNames.limit, formatCount(sale.limit)],
      [fieldNames.checkout, checkoutNames[sale.checkout]],
      [fieldNames.hold_seconds, text.seconds(sale.hold_seconds)],
      [fieldNames.pay_seconds, text.seconds(sale.pay_seconds)],
      [fieldNames.draw_at, sale.draw_at && showTime(sale.draw_at)],
      [fieldNames.eligibility, rule ? `${rule.claim}: ${rule.values.join(', ')}` : text.anyone],
      [fieldNames.challenge, sale.challenge ? words.yes : words.no],
      [fieldNames.attributes, sale.attributes.map(({ name, value }) => `${name}: ${value}`).join('\n')],
      [fieldNames.description, sale.description],
      [fieldNames.image_url, sale.image_url],
    ]),
    h('div', { class: 'controls' },
      linkButton(words.log, withQuery('#/log', { subject: id })),
      sale.state !== 'draft' && linkButton(words.audit, withQuery('#/audit', { sale_id: id }))));
}
