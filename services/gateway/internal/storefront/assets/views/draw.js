// What a shopper needs to check a draw: the commitment before it, the seed after it, and their ticket.

/** @import { Draw } from '/assets/shared/types.js' */
/** @import { Buyer } from './buyer.js' */

import { h } from '/assets/shared/dom.js';
import { formatCount, formatDateTime } from '/assets/shared/format.js';
import { path } from '/assets/shared/http.js';
import { ifMissing } from '../api.js';
import { msUntil } from '../clock.js';
import { t } from '../messages.js';
import { token } from '../session.js';
import { facts } from './frame.js';

export class DrawCard {
  /** @type {Draw | undefined} */
  #result;
  /** @type {string | undefined} */
  #ticket;

  /** @param {Buyer} buyer */
  constructor(buyer) {
    this.buyer = buyer;
  }

  async refresh() {
    const { sale, view } = this.buyer;
    if (!sale.draw_at || msUntil(sale.draw_at) > 0 || this.#result) return;
    const draw = await view.api.draw(sale.id);
    if (!draw.done) return;
    // An entry shows its ticket only while it waits.
    if (token()) this.#ticket = (await view.api.ticket(sale.id).catch(ifMissing))?.ticket;
    this.#result = draw;
  }

  draw() {
    const { sale, entry } = this.buyer;
    if (!sale.draw_at) return null;
    const ticket = entry.ticket || this.#ticket;
    const result = this.#result;
    return h('section', { id: 'draw', class: 'card stack' },
      h('h2', {}, t.drawTitle),
      h('p', { class: 'muted' }, t.drawText),
      facts('ruled', [
        [t.drawAt, formatDateTime(sale.draw_at)],
        !!ticket && [t.yourTicket, h('code', { id: 'ticket' }, ticket)],
        [t.commitment, h('code', { id: 'commitment' }, sale.draw_commitment)],
        !!result && [t.seed, h('code', { id: 'seed' }, result.seed)],
        !!result && [t.listDigest, h('code', {}, result.list_digest)],
        !!result && [t.tickets, h('a', { href: path`/v1/sales/${sale.id}/draw/tickets` }, t.seeTickets(formatCount(result.tickets ?? 0)))],
      ]));
  }
}
