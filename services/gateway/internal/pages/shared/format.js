// Money, numbers and times in the reader's language.

import { locale } from './i18n.js';

/**
 * Intl formats a decimal string exactly, so the amount is never a float. It keeps the decimals
 * that the server gave, which knows the currency.
 * @param {string} amount Such as "19.90".
 * @param {string} currency
 */
export function formatMoney(amount, currency) {
  const decimals = amount.split('.')[1]?.length ?? 0;
  const format = new Intl.NumberFormat(locale, {
    style: 'currency',
    currency,
    minimumFractionDigits: decimals,
    maximumFractionDigits: decimals,
  });
  return format.format(/** @type {Intl.StringNumericLiteral} */ (amount));
}

/**
 * An amount from the server as a count of its currency's minor units.
 * @param {string} amount
 */
export function minorUnits(amount) {
  return BigInt(amount.replace('.', ''));
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString(locale);
}

/**
 * @param {string | number} time RFC 3339, or Unix milliseconds.
 * @param {string} [timeZone] The reader's own unless given.
 */
export function formatDateTime(time, timeZone) {
  return new Date(time).toLocaleString(locale, { dateStyle: 'medium', timeStyle: 'short', timeZone });
}

/**
 * @param {string | number} time
 * @param {string} [timeZone]
 */
export function formatDay(time, timeZone) {
  return new Date(time).toLocaleDateString(locale, { weekday: 'short', month: 'short', day: 'numeric', timeZone });
}

/**
 * @param {string | number} time
 * @param {string} [timeZone]
 */
export function formatTime(time, timeZone) {
  return new Date(time).toLocaleTimeString(locale, { timeStyle: 'short', timeZone });
}

/**
 * A time left, as "04:59", "01:04:59" or "2d 01:04:59". It rounds up, so zero means that the moment has come.
 * @param {number} ms
 */
export function formatCountdown(ms) {
  const seconds = Math.max(0, Math.ceil(ms / 1000));
  const days = Math.floor(seconds / 86_400);
  const clock = new Date(seconds * 1000).toISOString().slice(seconds < 3600 ? 14 : 11, 19);
  return days ? `${days.toLocaleString(locale, { style: 'unit', unit: 'day', unitDisplay: 'narrow' })} ${clock}` : clock;
}
