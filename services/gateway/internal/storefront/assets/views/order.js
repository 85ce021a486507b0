// One order, from the checkout of a fresh win to its result.

/** @import { Order } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */

import { h } from '/assets/shared/dom.js';
import { formatDateTime, formatMoney } from '/assets/shared/format.js';
import { path } from '/assets/shared/http.js';
import { t } from '../messages.js';
import { settings, shopPage } from '../settings.js';
import { AddressBook, addressText } from './addresses.js';
import { browseLink, button, facts, outcome, problemNotice } from './frame.js';
import { picture } from './goods.js';
import { awaitsShopper, deadline, orderLooks } from './orders.js';

/**
 * @param {View} view
 * @param {string} id
 */
export async function orderPage(view, id) {
  let order = await view.api.order(id);
  let imageUrl = '';
  let cancelling = false;
  const book = new AddressBook(view, { choosing: true });
  if (order.state === 'held') await book.load();

  /**
   * A poll may be overtaken by the shopper's own change.
   * @param {Order} read
   */
  const learn = (read) => {
    if (read.version < order.version) return;
    if (read.state !== order.state) scrollTo(0, 0);
    order = read;
  };
  const confirm = async () => {
    const address = await book.choice();
    if (address) learn(await view.api.confirm(id, address.id));
  };
  const proceed = () => (order.state === 'held' ? view.act(confirm) : pay(id));
  /** @param {boolean} asking */
  const askToCancel = (asking) => {
    cancelling = asking;
    view.redraw();
    document.getElementById(asking ? 'keep' : 'cancel')?.focus();
  };
  const cancel = () => view.act(async () => learn(await view.api.cancel(id)));

  const actions = () => [
    h('div', { class: 'buy-box' },
      problemNotice(view.problem),
      order.state === 'unpaid' && !settings.payment_url
        ? h('p', { class: 'notice info' }, t.payAtShop)
        : button('proceed', order.state === 'held' ? t.confirmOrder : t.pay(formatMoney(order.total, order.currency)), proceed,
          { kind: 'primary large', off: view.busy })),
    cancelling
      ? h('div', { class: 'actions centred' }, h('p', {}, t.cancelQuestion),
        button('keep', t.keepOrder, () => askToCancel(false)), button('really-cancel', t.cancelOrder, cancel, { off: view.busy }))
      : button('cancel', t.cancelOrder, () => askToCancel(true), { kind: 'quiet' }),
  ];

  view.show(order.title, () => h('div', { id: 'order', class: 'column', 'data-state': order.state },
    h('h1', { class: 'visually-hidden' }, t.order),
    progress(order),
    h('div', { class: 'result', role: 'status' }, outcome({ ...orderLooks[order.state], ...t.results[order.state] }, deadline(order))),
    refunds(order),
    (order.state === 'held' || order.address) && h('section', { id: 'delivery', class: 'card stack' },
      h('h2', {}, t.deliverTo), order.state === 'held' ? book.draw() : order.address && addressText({ ...order.address, default: false })),
    summary(order, imageUrl),
    awaitsShopper(order) ? actions() : browseLink()));
  view.tick(() => order.expires_at);
  // A closed order changes too, when a late payment becomes a refund, but seldom.
  view.poll(1500, async () => awaitsShopper(order) && learn(await view.api.order(id)));
  view.poll(10_000, async () => awaitsShopper(order) || learn(await view.api.order(id)));
  // An old order's sale has left the catalogue, and the page does without its picture.
  await view.attempt(async () => (imageUrl = (await view.api.sale(order.sale_id)).image_url));
  view.redraw();
}

/**
 * The amount is not in the link, where the shopper could change it: the shop reads it from the order.
 * @param {string} id
 */
function pay(id) {
  location.assign(shopPage(settings.payment_url, { order_id: id, return_to: location.origin + location.pathname }));
}

/** @param {Order} order */
function progress(order) {
  const reached = ['held', 'unpaid', 'paid'].indexOf(order.state);
  return reached >= 0 && h('ol', { class: 'progress' },
    t.orderSteps.map((label, step) => h('li', { class: step <= reached && 'done', 'aria-current': step === reached + 1 && 'step' }, label)));
}

/**
 * A second or mismatched payment is owed back, whatever becomes of the order.
 * @param {Order} order
 */
function refunds(order) {
  return order.payments.map(({ state, amount, currency }) =>
    state !== 'applied' && h('p', { class: 'notice info' }, t.refunds[state](formatMoney(amount, currency))));
}

/**
 * @param {Order} order
 * @param {string} imageUrl
 */
function summary(order, imageUrl) {
  return h('section', { id: 'summary', class: 'card stack' },
    h('a', { class: 'goods', href: path`/sales/${order.sale_id}` },
      picture(imageUrl),
      h('div', {}, h('h2', {}, order.title), h('p', { class: 'muted' }, `${formatMoney(order.price, order.currency)} × ${order.quantity}`))),
    facts('sums', [
      [t.orderNumber, h('code', {}, order.id)],
      [t.orderedAt, formatDateTime(order.created_at)],
      [t.total, h('strong', { id: 'total' }, formatMoney(order.total, order.currency))],
    ]));
}
