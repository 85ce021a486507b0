// The server's time, which decides when a sale opens. A phone's own may be minutes off.

import { request } from '/assets/shared/http.js';
import { persist } from './retry.js';

/** @type {{serverMs: number, atMs: number} | undefined} */
let reading;

/**
 * Counts on from the last reading with the monotonic clock, which setting the phone's clock does
 * not move. It may stand still while the phone sleeps, so the page reads again when it wakes.
 */
export function now() {
  return reading ? reading.serverMs + performance.now() - reading.atMs : Date.now();
}

/** @param {string} time */
export function msUntil(time) {
  return Date.parse(time) - now();
}

export function readClock() {
  return persist(async () => {
    const sentMs = performance.now();
    /** @type {{now: string}} */
    const reply = await request('GET', '/v1/time');
    reading = { serverMs: Date.parse(reply.now), atMs: (sentMs + performance.now()) / 2 };
  });
}

/** Reads the clock unless that has been done. */
export async function clockReady() {
  if (!reading) await readClock();
}
