// Keeps a view up to date without getting in the operator's way.

import { fill, h } from '/assets/shared/dom.js';
import { sleep } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { now, showExactTime } from '../shop.js';
import { failure } from './failure.js';

/** @import { Child } from '/assets/shared/dom.js' */

const text = translated(
  { stale: 'The figures below are not live. They are from' },
  { stale: '以下数据未能刷新，最后更新于' },
);

/**
 * Calls refresh again and again until signal is aborted, but not while the tab is hidden.
 * @param {() => Promise<unknown>} refresh
 * @param {number} pauseMs
 * @param {AbortSignal} signal
 * @returns {HTMLElement} A warning, which is empty while all is well.
 */
export function keepFresh(refresh, pauseMs, signal) {
  const warning = h('div', { class: 'stack', id: 'stale' });
  let freshAt = now();
  const follow = async () => {
    for (await sleep(pauseMs); !signal.aborted; await sleep(pauseMs)) {
      if (document.hidden) continue;
      try {
        await refresh();
        freshAt = now();
        fill(warning);
      } catch (error) {
        if (!warning.firstChild) fill(warning, failure(error), h('p', { class: 'notice warn' }, `${text.stale} ${showExactTime(freshAt)}`));
      }
    }
  };
  follow();
  return warning;
}

const restFactor = 4;
const maxRestMs = 30_000;

/**
 * Gives a function that repeats its last answer for a while after a slow read, so that an open page does
 * not keep the database busy. Told to read at once, it always does.
 * @template Answer
 * @param {() => Promise<Answer>} read
 * @returns {(atOnce: boolean) => Promise<Answer>}
 */
export function sparingly(read) {
  /** @type {Promise<Answer>} */
  let latest;
  let restUntil = 0;
  return async (atOnce) => {
    const began = performance.now();
    if (!atOnce && began < restUntil) return latest;
    restUntil = 0;
    const reading = (latest = read());
    const answer = await reading;
    const ended = performance.now();
    if (reading === latest) restUntil = ended + Math.min(restFactor * (ended - began), maxRestMs);
    return answer;
  };
}

/**
 * Gives a function that redraws parent only when its data has changed, and keeps the keyboard's
 * focus on the same link or button. A redraw in the middle of a click would swallow the click.
 * @template Data
 * @param {HTMLElement} parent
 * @param {(data: Data) => Child} draw
 * @returns {(data: Data) => void}
 */
export function redrawing(parent, draw) {
  let drawn = '';
  return (data) => {
    const json = JSON.stringify(data);
    if (json === drawn) return;
    drawn = json;
    const focused = parent.contains(document.activeElement) ? identity(document.activeElement) : null;
    fill(parent, draw(data));
    if (!focused) return;
    const same = [...parent.querySelectorAll('a, button, h1')].find((element) => identity(element) === focused);
    if (same instanceof HTMLElement) same.focus({ preventScroll: true });
  };
}

/** @param {Element | null} element */
const identity = (element) => element && (element.id || element.getAttribute('href') || element.tagName + element.textContent);
