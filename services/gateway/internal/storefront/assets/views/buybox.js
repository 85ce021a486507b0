// The one button, what is said above it, and the screen that covers the page while the shopper queues.

/** @import { Buyer } from './buyer.js' */

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { withQuery } from '/assets/shared/http.js';
import { t } from '../messages.js';
import { signIn, token } from '../session.js';
import { settings } from '../settings.js';
import { hasUnits } from './buyer.js';
import { button, outcome, problemNotice } from './frame.js';
import { phaseOf } from './goods.js';

/** @param {Buyer} buyer */
export function buyBox(buyer) {
  const { view, sale, entry } = buyer;
  const { label, press } = mainAction(buyer);
  const choosing = Boolean(token()) && sale.limit > 1 && entry.state !== 'waiting' && !hasUnits(entry) && phaseOf(sale) !== 'ended';
  return h('div', { class: 'buy-box' },
    h('div', { id: 'standing', role: 'status', 'data-state': entry.state }, !buyer.step && [lost(buyer) ? null : problemNotice(view.problem), standing(buyer)]),
    h('div', { class: 'buy-row' },
      choosing && quantityPicker(buyer),
      button('buy', label, () => mainAction(buyer).press?.(), { kind: 'primary large', off: view.busy || !press })));
}

/**
 * @param {Buyer} buyer
 * @returns {{label: string, press?: () => unknown}}
 */
function mainAction(buyer) {
  const { sale, entry, view } = buyer;
  const phase = phaseOf(sale);
  if (token() && hasUnits(entry)) return { label: t.viewOrder, press: () => buyer.showOrder() };
  if (phase === 'ended') return { label: t.phases.ended };
  if (!token()) return settings.login_url ? { label: t.signInToBuy, press: () => signIn() } : { label: t.signInAtShop };
  // Leaving has a button of its own, or an eager second tap would give up the place.
  if (entry.state === 'waiting') return { label: entry.position ? t.waitingForTurn : t.waitingForDraw };
  if (view.problem?.code === 'address_required') {
    return { label: t.addAddress, press: () => view.go(withQuery('/addresses', { sale: sale.id })) };
  }
  if (phase === 'scheduled' || phase === 'paused') return { label: t.phases[phase] };
  if (phase === 'draw') return { label: t.enterDraw, press: () => buyer.buy({ joinLine: false }) };
  // Someone who wants more units than are left can wait for them too.
  if (phase === 'sold_out' || (lost(buyer) && sale.available < buyer.quantity)) {
    return { label: t.joinLine, press: () => buyer.buy({ joinLine: true }) };
  }
  return { label: t.buyNow, press: () => buyer.buy({ joinLine: false }) };
}

/**
 * Sold out comes as the entry's state or, more quickly, as a refusal.
 * @param {Buyer} buyer
 */
function lost({ entry, view }) {
  return view.problem ? view.problem.code === 'sold_out' : entry.state === 'sold_out';
}

/** @param {Buyer} buyer */
function standing(buyer) {
  const { sale, entry, view } = buyer;
  const over = phaseOf(sale) === 'ended';
  if (lost(buyer)) return outcome({ tone: 'plain', picture: 'bag', title: t.missed, text: over ? t.missedForGood : t.missedText });
  if (view.problem && entry.state !== 'waiting') return null;
  /** @param {string} label */
  const leave = (label) => button('leave', label, () => buyer.leaveLine(), { kind: 'quiet', off: view.busy });
  switch (entry.state) {
    case 'none':
    case 'queued':
    case 'sold_out':
      return null;
    case 'closed':
      return outcome({ tone: 'warn', picture: 'clock', title: t.closed, text: t.closedText });
    case 'waiting':
      return entry.position
        ? outcome({ tone: 'info', picture: 'person', title: t.position(formatCount(entry.position)), text: t.positionText }, leave(t.leaveLine))
        : outcome({ tone: 'info', picture: 'ticket', title: t.inDraw, text: t.inDrawText }, leave(t.leaveDraw));
    default:
      return outcome({ tone: hasUnits(entry) ? 'good' : 'plain', picture: hasUnits(entry) ? 'check' : 'clock', title: t.results[entry.state].title });
  }
}

/** @param {Buyer} buyer */
function quantityPicker(buyer) {
  /** @param {Event} event */
  const change = ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    buyer.quantity = Math.max(1, Math.min(Math.floor(target.valueAsNumber) || 1, buyer.sale.limit));
    target.valueAsNumber = buyer.quantity;
  };
  return h('label', { class: 'quantity' },
    t.quantity,
    h('input', { id: 'quantity', type: 'number', inputmode: 'numeric', min: 1, max: buyer.sale.limit, value: buyer.quantity, on: { change } }));
}

/** @param {Buyer} buyer */
export function queueScreen(buyer) {
  if (!buyer.step) return null;
  const { title, text } = t.steps[buyer.step];
  const challenged = buyer.step === 'challenge';
  return h('div', { class: 'veil' },
    h('div', { id: 'queue', class: 'card', role: 'alert', tabindex: -1 },
      !challenged && h('div', { class: 'spinner' }),
      h('h2', {}, title),
      h('p', { class: 'muted' }, text),
      challenged && h('div', { id: 'widget', 'data-foreign': true }),
      challenged && button('give-up', t.cancel, () => buyer.giveUpChallenge(), { kind: 'quiet' })));
}
