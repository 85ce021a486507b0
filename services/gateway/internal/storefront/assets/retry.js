// The retry rules that every client should follow.

import { Problem, sleep } from '/assets/shared/http.js';

/** With the pauses below, a little under a minute of trying. */
export const maxAttempts = 10;

/**
 * Spreads a pause, so that a crowd that was refused together does not come back together.
 * @param {number} ms
 */
export function jitter(ms) {
  return ms * (1 + Math.random() / 2);
}

/**
 * Waits longer with each attempt, and never less than the server asked for.
 * @param {number} attempt From 1.
 * @param {Problem} problem
 * @param {AbortSignal} [signal]
 */
export function backOff(attempt, problem, signal) {
  return sleep(jitter(Math.max(problem.retryAfterMs, Math.min(125 * 2 ** attempt, 8000))), signal);
}

/**
 * Repeats a request that is safe to repeat, while it is refused for now or its reply is lost.
 * @template Reply
 * @param {() => Promise<Reply>} send
 * @param {AbortSignal} [signal]
 * @returns {Promise<Reply>}
 */
export async function persist(send, signal) {
  for (let attempt = 1; ; attempt++) {
    try {
      return await send();
    } catch (error) {
      if (!(error instanceof Problem && error.transient) || attempt === maxAttempts) throw error;
      await backOff(attempt, error, signal);
    }
  }
}
