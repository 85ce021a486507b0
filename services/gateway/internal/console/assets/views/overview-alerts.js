// What needs the operator's attention: failed imports, money owed and messages given up on.

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { listDeadLetters, listImportRuns, listPayments } from '../api.js';
import { keepFresh, redrawing } from '../parts/live.js';
import { button, linkButton } from '../parts/page.js';
import { dayMs, minuteMs, now, showTime } from '../shop.js';
import { words } from '../words.js';

/** @import { Child } from '/assets/shared/dom.js' */
/** @import { Page } from '/assets/shared/types.js' */
/** @import { ImportRun } from '../types.js' */

const text = translated(
  {
    failed: 'The daily import failed, and took in nothing from:',
    why: 'See why', dismiss: 'Dismiss', open: 'Open', unknown: 'Could not be checked:', daily: 'Daily import',
    owed: 'Payments that are owed back:', dead: 'Queue messages that could not be processed:',
  },
  {
    failed: '每日导入失败，以下文件中的活动均未导入：',
    why: '查看原因', dismiss: '不再提醒', open: '查看', unknown: '暂时无法检查：', daily: '每日导入',
    owed: '需要退回的付款：', dead: '未能处理的队列消息：',
  },
);

const failureAgeMs = 7 * dayMs;
const dismissedKey = 'flashsale.console.import-dismissed';

/**
 * The alerts come after the rest of the page, so a service that is down delays nothing else.
 * @param {AbortSignal} signal
 */
export function alerts(signal) {
  const sources = [
    source(text.daily, failedImports, (runs, refresh) => runs.length > 0 && importAlert(runs, refresh)),
    source(words.refunds, () => listPayments({ state: 'refund_due' }).then(count), (n) => n && alert('warn', `${text.owed} ${n}`, linkButton(text.open, '#/refunds'))),
  ];
  // Listing dead letters takes each one off its queue and puts it back, so that is done once a visit.
  const dead = source(words.deadLetters, () => listDeadLetters().then(count), (n) => n && alert('bad', `${text.dead} ${n}`, linkButton(text.open, '#/dead-letters')));
  const refresh = () => Promise.all(sources.map((each) => each.refresh()));
  refresh();
  dead.refresh();
  keepFresh(refresh, minuteMs / 2, signal);
  return h('div', { id: 'alerts' }, [...sources, dead].map((each) => each.element));
}

/**
 * @template Data
 * @param {string} name
 * @param {() => Promise<Data>} read
 * @param {(data: Data, refresh: () => Promise<void>) => Child} draw
 */
function source(name, read, draw) {
  const element = h('div');
  const redraw = redrawing(element, (/** @type {Data | undefined} */ data) =>
    data === undefined ? alert('', `${text.unknown} ${name}`) : draw(data, refresh));
  /** @returns {Promise<void>} */
  const refresh = () => read().then(redraw, () => redraw(undefined));
  return { element, refresh };
}

/** @param {Page<unknown>} page */
const count = ({ items, next_cursor }) => (items.length ? formatCount(items.length) + (next_cursor ? '+' : '') : null);

/** The recent failures that no later run of the same file has made good. */
async function failedImports() {
  const { items } = await listImportRuns({});
  const since = Math.max(now() - failureAgeMs, Number(localStorage.getItem(dismissedKey)));
  return items.filter((run) => run.problem && Date.parse(run.at) > since && run === items.find(({ file }) => file === run.file));
}

/**
 * @param {ImportRun[]} runs Newest first.
 * @param {() => Promise<void>} refresh
 */
function importAlert(runs, refresh) {
  const [{ at }] = runs;
  const dismiss = () => {
    localStorage.setItem(dismissedKey, String(Date.parse(at)));
    return refresh();
  };
  return alert('bad', `${text.failed} ${runs.map((run) => run.file).join(', ')} (${showTime(at)})`,
    linkButton(text.why, '#/import'), button(text.dismiss, dismiss, { class: 'button quiet' }));
}

/**
 * @param {string} tone
 * @param {string} message
 * @param {...Child} controls
 */
function alert(tone, message, ...controls) {
  return h('div', { class: `notice spread ${tone}`, role: 'alert' }, h('strong', {}, message), h('div', { class: 'controls' }, ...controls));
}
