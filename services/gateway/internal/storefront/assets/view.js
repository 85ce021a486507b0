// The life of one page: what it draws, what it polls, and what the shopper is doing on it. All of
// it ends when the shopper goes to another page.

/** @import { Child } from '/assets/shared/dom.js' */

import { Problem, sleep } from '/assets/shared/http.js';
import { Api } from './api.js';
import { msUntil } from './clock.js';
import { jitter } from './retry.js';

export class View {
  /** Whether an action of the shopper's is under way. */
  busy = false;
  /**
   * Why the last action failed.
   * @type {Problem | undefined}
   */
  problem;
  /** Whether the last poll failed, so that what is shown may be old. */
  stale = false;
  title = '';
  /** @type {() => Child} */
  draw = () => null;

  /**
   * @param {AbortSignal} signal
   * @param {() => void} redraw
   * @param {(path: string) => void} go
   */
  constructor(signal, redraw, go) {
    this.signal = signal;
    this.api = new Api(signal);
    this.redraw = redraw;
    this.go = go;
  }

  /**
   * @param {string} title
   * @param {() => Child} draw Called after every action and poll, and at every tick.
   */
  show(title, draw) {
    this.signal.throwIfAborted();
    this.title = title;
    this.draw = draw;
    this.redraw();
  }

  /**
   * Redraws once a second, in step with the countdown to a moment, so that one redraw falls on it.
   * @param {() => string | null | undefined} moment
   */
  tick(moment) {
    this.attempt(async () => {
      for (;;) {
        const until = moment();
        const leftMs = until ? msUntil(until) : 0;
        await sleep(leftMs > 0 ? Math.ceil(leftMs % 1000) + 1 : 1000, this.signal);
        this.redraw();
      }
    });
  }

  /**
   * Runs something that the shopper asked for. A second tap during it does nothing.
   * @param {() => Promise<unknown>} action
   */
  async act(action) {
    if (this.busy) return;
    this.busy = true;
    this.problem = undefined;
    this.redraw();
    this.problem = await this.attempt(action);
    this.busy = false;
    this.redraw();
  }

  /**
   * Repeats a job for as long as the page is shown.
   * @param {number} everyMs
   * @param {() => Promise<unknown>} job
   * @param {{whenHidden?: boolean}} [options]
   */
  poll(everyMs, job, { whenHidden = false } = {}) {
    this.attempt(async () => {
      for (;;) {
        await sleep(jitter(everyMs), this.signal);
        if (document.hidden && !whenHidden) continue;
        this.stale = (await this.attempt(job))?.transient ?? false;
        this.redraw();
      }
    });
  }

  /**
   * Runs a job and returns its refusal. Being cut off is no failure, and anything else is a bug.
   * @param {() => Promise<unknown>} job
   */
  async attempt(job) {
    try {
      await job();
    } catch (error) {
      if (error instanceof Problem) return error;
      if (!(error instanceof DOMException && error.name === 'AbortError')) throw error;
    }
    return undefined;
  }
}
