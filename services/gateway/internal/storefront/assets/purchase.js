// What the one button does: get a code, enter, and wait for the answer. Every step is safe to
// repeat, because a shopper who has an entry or an order gets that same one back.

/** @import { Entry } from '/assets/shared/types.js' */
/** @import { Api } from './api.js' */

import { Problem, sleep } from '/assets/shared/http.js';
import { now } from './clock.js';
import { backOff, jitter, maxAttempts } from './retry.js';

/**
 * What the shopper asked for. The price is the one on their screen, and no retry changes it.
 * @typedef {{saleId: string, price: string, quantity: number, joinLine: boolean}} Wish
 */

/** @typedef {'entering' | 'queued' | 'retrying'} Step */

/**
 * @typedef {object} Screen
 * @property {(step: Step) => void} show
 * @property {() => Promise<string | undefined>} challenge Gives a fresh answer, if the sale needs one.
 */

const waitSeconds = 20;
const wishKey = 'flashsale.wish';
// Long enough for a reload, and too short for a tab that is restored later to buy by surprise.
const wishLifeMs = 60_000;

/**
 * @param {Api} api
 * @param {Wish} wish
 * @param {Screen} screen
 * @returns {Promise<Entry>} Any state but none and queued. A refusal is thrown as a Problem.
 */
export async function purchase(api, wish, screen) {
  sessionStorage.setItem(wishKey, JSON.stringify({ wish, until: now() + wishLifeMs }));
  try {
    return await enterUntilAnswered(api, wish, screen);
  } finally {
    sessionStorage.removeItem(wishKey);
  }
}

/**
 * Takes the purchase that a reload cut off, if there was one.
 * @param {string} saleId
 */
export function takeInterruptedWish(saleId) {
  /** @type {{wish: Wish, until: number} | null} */
  const kept = JSON.parse(sessionStorage.getItem(wishKey) ?? 'null');
  sessionStorage.removeItem(wishKey);
  return kept?.wish.saleId === saleId && now() < kept.until ? kept.wish : undefined;
}

/**
 * Follows an entry until it is no longer queued. The server holds each request until then.
 * @param {Api} api
 * @param {string} saleId
 * @param {Entry} entry
 * @param {Screen} screen
 */
export async function settle(api, saleId, entry, screen) {
  while (entry.state === 'queued') {
    screen.show('queued');
    entry = await api.entry(saleId, waitSeconds);
    if (entry.state === 'queued') await sleep(jitter(entry.retry_after_ms ?? 500), api.signal);
  }
  return entry;
}

/**
 * @param {Api} api
 * @param {Wish} wish
 * @param {Screen} screen
 */
async function enterUntilAnswered(api, { saleId, price, quantity, joinLine }, screen) {
  let code = '';
  const enter = async () => {
    if (joinLine) return api.joinLine(saleId, { price, quantity, challenge: await screen.challenge() });
    code ||= (await api.code(saleId, { price, challenge: await screen.challenge() })).code;
    return api.enter(saleId, { code, quantity });
  };

  screen.show('entering');
  for (let attempt = 1; ; attempt++) {
    try {
      const entry = await settle(api, saleId, await enter(), screen);
      if (entry.state !== 'none') return entry;
      // The server lost an entry that had not won, and it may be made again.
      throw new Problem(503, { code: 'busy' });
    } catch (error) {
      if (!(error instanceof Problem && worthRepeating(error)) || attempt === maxAttempts) throw error;
      if (error.code === 'bad_code') code = '';
      screen.show('retrying');
      await backOff(attempt, error, api.signal);
    }
  }
}

/**
 * A code may have run out during the retries, and our reading of the clock may be a moment early.
 * @param {Problem} problem
 */
function worthRepeating(problem) {
  return problem.transient || problem.code === 'bad_code' || problem.code === 'not_started';
}
