// The shop's settings and its clock. The operator's own zone and clock count for nothing.

import { formatDateTime } from '/assets/shared/format.js';
import { locale } from '/assets/shared/i18n.js';
import { getSettings } from './api.js';

export const minuteMs = 60_000;
export const dayMs = 24 * 60 * minuteMs;

/** Filled in by loadShop, before any view runs. */
export const shop = { zone: 'UTC', currency: '', actor: '', clockAheadMs: 0 };

export async function loadShop() {
  const { timezone, currency, actor, now } = await getSettings();
  Object.assign(shop, { zone: timezone, currency, actor, clockAheadMs: Date.parse(now) - Date.now() });
}

export const now = () => Date.now() + shop.clockAheadMs;

/** @param {string | number} time */
export const showTime = (time) => formatDateTime(time, shop.zone);

/** @param {string | number} time */
export const showExactTime = (time) =>
  new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'medium', timeZone: shop.zone });

/**
 * Rewrites the RFC 3339 times in a sentence of the server's, so that they read like all others.
 * @param {string} sentence
 */
export const withShopTimes = (sentence) =>
  sentence.replace(/\d{4}-\d\d-\d\dT[\d:.]{8,}(Z|[+-]\d\d:\d\d)/g, (time) => (Date.parse(time) ? showExactTime(time) : time));

/**
 * The zone's offset at an instant, such as "+08:00".
 * @param {number} ms
 */
export function offsetAt(ms) {
  return new Date(ms).toLocaleString('en', { timeZone: shop.zone, timeZoneName: 'longOffset' }).split('GMT')[1] || '+00:00';
}

/**
 * What the shop's clocks show at an instant, as "2031-03-14T10:00:00".
 * @param {number} ms
 */
export function wallClock(ms) {
  return new Date(ms - Date.parse(`1970-01-01T00:00${offsetAt(ms)}`)).toISOString().slice(0, 19);
}

/**
 * The shop's date at an instant, as "2031-03-14".
 * @param {number} ms
 */
export const dayOf = (ms) => wallClock(ms).slice(0, 10);

/**
 * @param {string} day
 * @param {number} days
 */
export const addDays = (day, days) => new Date(Date.parse(day) + days * dayMs).toISOString().slice(0, 10);

/**
 * The offsets in force within a day of a reading of the clock: two when the clocks change.
 * @param {string} wall
 */
const offsetsAround = (wall) => [...new Set([-dayMs, dayMs].map((shift) => offsetAt(Date.parse(`${wall}Z`) + shift)))];

/**
 * The offsets at which the clocks show a reading: none when they skip it, two when they repeat it.
 * @param {string} wall
 */
export const offsetsOf = (wall) => offsetsAround(wall).filter((offset) => offsetAt(Date.parse(wall + offset)) === offset);

/**
 * The first instant of a day, which is not midnight where the clocks skip that.
 * @param {string} day
 */
export function startOf(day) {
  const midnight = `${day}T00:00`;
  const candidates = offsetsAround(midnight).map((offset) => Date.parse(midnight + offset));
  return new Date(Math.min(...candidates.filter((ms) => dayOf(ms) === day))).toISOString();
}

/** @param {string} day */
export const endOf = (day) => startOf(addDays(day, 1));
