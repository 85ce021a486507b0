// How a sale's units went over time. The server keeps no such series: the past is worked out from the
// orders, and the rest comes from the ledger as it is watched.

import { listOrders } from '../api.js';

/** @import { Ledger, Order } from '/assets/shared/types.js' */
/** @import { AdminPayment } from '../types.js' */

/** @typedef {{ms: number, taken: number, paid: number}} Point The counts from that instant on. */

/** The past reaches back through this many pages of the newest orders. */
const maxPages = 10;

/**
 * @param {Ledger} ledger
 * @param {number} ms
 * @returns {Point}
 */
export const pointOf = ({ held, unpaid, paid }, ms) => ({ ms, taken: held + unpaid + paid, paid });

/**
 * Walks back from a point, taking away each win and each payment. Orders that have lapsed are left
 * out, as they do not say when they did.
 * @param {string} saleID
 * @param {Point} latest
 * @param {AbortSignal} signal
 * @returns {Promise<Point[]>} Oldest first, and all before latest.
 */
export async function pastPoints(saleID, latest, signal) {
  const orders = await newestOrders(saleID, signal);
  const changes = orders.flatMap(changesOf).filter(({ ms }) => ms <= latest.ms).sort((a, b) => b.ms - a.ms);
  let { taken, paid } = latest;
  const points = changes.map((change) => {
    const point = { ms: change.ms, taken, paid };
    taken = Math.max(0, taken - change.taken);
    paid = Math.max(0, paid - change.paid);
    return point;
  });
  const oldest = points.at(-1);
  return oldest ? [{ ms: oldest.ms - 1000, taken, paid }, ...points.reverse()] : [];
}

/**
 * @param {string} sale_id
 * @param {AbortSignal} signal
 */
async function newestOrders(sale_id, signal) {
  const orders = [];
  let cursor = '';
  for (let pages = 0; pages < maxPages && !signal.aborted; pages++) {
    const page = await listOrders({ sale_id, cursor, limit: 1000 });
    orders.push(...page.items);
    if (!page.next_cursor) break;
    cursor = page.next_cursor;
  }
  return orders;
}

/**
 * @param {Order} order
 * @returns {Point[]} What the order added to the counts, and when.
 */
function changesOf({ state, quantity, created_at, payments }) {
  if (state !== 'held' && state !== 'unpaid' && state !== 'paid') return [];
  const applied = /** @type {AdminPayment[]} */ (payments).filter((payment) => payment.state === 'applied');
  return [
    { ms: Date.parse(created_at), taken: quantity, paid: 0 },
    ...applied.map((payment) => ({ ms: Date.parse(payment.created_at), taken: 0, paid: quantity })),
  ];
}
