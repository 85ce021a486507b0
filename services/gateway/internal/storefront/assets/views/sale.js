// One sale: the goods, and the means to buy them.

/** @import { Sale } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */

import { h } from '/assets/shared/dom.js';
import { formatDateTime } from '/assets/shared/format.js';
import { t } from '../messages.js';
import { settings } from '../settings.js';
import { Buyer } from './buyer.js';
import { buyBox, queueScreen } from './buybox.js';
import { crowdCard } from './crowd.js';
import { DrawCard } from './draw.js';
import { facts } from './frame.js';
import { badges, countdown, phaseOf, prices, salePicture, stockBar } from './goods.js';

/**
 * @param {View} view
 * @param {string} id
 */
export async function salePage(view, id) {
  const buyer = new Buyer(view, await view.api.sale(id));
  const draw = new DrawCard(buyer);
  const crowd = settings.demo ? crowdCard(buyer) : () => null;

  view.show(buyer.sale.title, () => [
    h('article', { class: 'sale' },
      salePicture(buyer.sale),
      h('div', { class: 'sale-text' }, offer(buyer.sale), buyBox(buyer), draw.draw(), crowd(), details(buyer.sale))),
    queueScreen(buyer),
  ]);
  view.tick(() => nextMoment(buyer.sale).at);
  view.poll(1500, () => Promise.all([buyer.refreshSale(), draw.refresh()]));
  // A shopper who waits in another tab must still learn of their turn.
  view.poll(3000, () => buyer.refreshEntry(), { whenHidden: true });
  await buyer.resume();
}

/** @param {Sale} sale */
function offer(sale) {
  const phase = phaseOf(sale);
  const { label, at } = nextMoment(sale);
  return h('div', { class: 'offer' },
    h('div', { class: `band ${phase}` }, prices(sale), phase === 'ended' ? h('p', {}, t.phases.ended) : countdown(label, at)),
    h('div', { class: 'offer-text' }, h('h1', {}, sale.title), badges(sale), stockBar(sale)));
}

/** @param {Sale} sale */
function nextMoment(sale) {
  const phase = phaseOf(sale);
  if (phase === 'scheduled') return { label: t.startsIn, at: sale.starts_at };
  return phase === 'draw' && sale.draw_at ? { label: t.drawIn, at: sale.draw_at } : { label: t.endsIn, at: sale.ends_at };
}

/** @param {Sale} sale */
function details(sale) {
  return h('section', { id: 'details', class: 'card stack' },
    h('h2', {}, t.details),
    sale.description && h('p', { class: 'prose' }, sale.description),
    facts('ruled', [
      ...sale.attributes.map(({ name, value }) => /** @type {[string, string]} */ ([name, value])),
      [t.limit, t.perShopper(sale.limit)],
      [t.starts, formatDateTime(sale.starts_at)],
      [t.ends, formatDateTime(sale.ends_at)],
    ]),
    sale.checkout === 'auto' && h('p', { class: 'muted' }, t.autoCheckout));
}
