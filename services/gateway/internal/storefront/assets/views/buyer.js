// Where the shopper stands in one sale, and what they can do about it.

/** @import { Entry, Sale } from '/assets/shared/types.js' */
/** @import { Screen, Step, Wish } from '../purchase.js' */
/** @import { View } from '../view.js' */

import { byId } from '/assets/shared/dom.js';
import { path } from '/assets/shared/http.js';
import { solveChallenge } from '../challenge.js';
import { purchase, settle, takeInterruptedWish } from '../purchase.js';
import { token } from '../session.js';
import { settings } from '../settings.js';

/** @param {Entry} entry */
export function hasUnits({ state }) {
  return state === 'held' || state === 'unpaid' || state === 'paid';
}

/** @implements {Screen} */
export class Buyer {
  /** @type {Entry} */
  entry = { state: 'none' };
  quantity = 1;
  /**
   * Set while a purchase is under way.
   * @type {Step | 'challenge' | undefined}
   */
  step;
  #challenging = new AbortController();

  /**
   * @param {View} view
   * @param {Sale} sale
   */
  constructor(view, sale) {
    this.view = view;
    this.sale = sale;
  }

  /** Picks up where the shopper was before a reload. The server knows, unless their entry never reached it. */
  async resume() {
    const wish = takeInterruptedWish(this.sale.id);
    if (!token()) return;
    await this.view.act(async () => {
      const entry = await this.view.api.entry(this.sale.id);
      if (wish && (entry.state === 'none' || entry.state === 'queued')) await this.#purchase(wish);
      else if (wish || entry.state === 'queued') await this.#follow(() => settle(this.view.api, this.sale.id, entry, this));
      else this.entry = entry;
      if (!wish && this.sale.state === 'open') this.#forgetLoss();
    });
  }

  /** @param {{joinLine: boolean}} how */
  buy({ joinLine }) {
    const { id: saleId, price, limit } = this.sale;
    const wish = { saleId, price, quantity: Math.min(this.quantity, limit), joinLine };
    return this.view.act(() => this.#purchase(wish));
  }

  leaveLine() {
    return this.view.act(async () => {
      await this.view.api.leaveLine(this.sale.id);
      // Their turn may have come just before.
      this.#learn(await this.view.api.entry(this.sale.id));
    });
  }

  showOrder() {
    this.view.go(path`/orders/${this.entry.order_id ?? ''}`);
  }

  async refreshSale() {
    const before = this.sale.state;
    this.sale = await this.view.api.sale(this.sale.id);
    if (before !== 'open' && this.sale.state === 'open') this.#forgetLoss();
  }

  /** Only these states change without the shopper's doing. */
  async refreshEntry() {
    const before = this.entry;
    if (this.view.busy || !token() || !['queued', 'waiting', 'held', 'unpaid'].includes(before.state)) return;
    const entry = await this.view.api.entry(this.sale.id);
    if (this.entry !== before) return;
    if (hasUnits(before)) this.entry = entry;
    else this.#learn(entry);
  }

  /** @param {Step | 'challenge'} step */
  show(step) {
    this.step = step;
    this.view.redraw();
  }

  async challenge() {
    if (!this.sale.challenge || !settings.widget) return undefined;
    this.#challenging = new AbortController();
    this.show('challenge');
    byId('queue').focus();
    const answer = await solveChallenge(settings.widget, byId('widget'), AbortSignal.any([this.view.signal, this.#challenging.signal]));
    this.show('entering');
    return answer;
  }

  giveUpChallenge() {
    this.#challenging.abort();
    byId('buy').focus();
  }

  /** A loss is old news once the sale has reopened. */
  #forgetLoss() {
    if (this.entry.state === 'sold_out') this.entry = { state: 'none' };
    if (this.view.problem?.code === 'sold_out' || this.view.problem?.code === 'paused') this.view.problem = undefined;
  }

  /** @param {Wish} wish */
  #purchase(wish) {
    this.quantity = wish.quantity;
    return this.#follow(() => purchase(this.view.api, wish, this));
  }

  /** @param {() => Promise<Entry>} answer */
  async #follow(answer) {
    try {
      this.#learn(await answer());
    } finally {
      this.step = undefined;
      // The answer may be about a new price or the last unit.
      this.view.attempt(() => this.refreshSale().then(this.view.redraw));
    }
  }

  /** @param {Entry} entry */
  #learn(entry) {
    this.entry = entry;
    if (hasUnits(entry)) this.showOrder();
  }
}
