// Chooses the page for the address, and follows links without a reload.

import { byId, h } from '/assets/shared/dom.js';
import { Problem } from '/assets/shared/http.js';
import { clockReady, readClock } from './clock.js';
import { t } from './messages.js';
import { patch } from './patch.js';
import { collectToken, signIn, token, tokenKey } from './session.js';
import { settings } from './settings.js';
import { View } from './view.js';
import { addressesPage } from './views/addresses.js';
import { failure, header, shopName, spinner } from './views/frame.js';
import { homePage } from './views/home.js';
import { orderPage } from './views/order.js';
import { ordersPage } from './views/orders.js';
import { salePage } from './views/sale.js';

/** @type {[RegExp, (view: View, id: string) => Promise<void>][]} */
const routes = [
  [/^\/$/, homePage],
  [/^\/sales\/([^/]+)$/, salePage],
  [/^\/orders$/, ordersPage],
  [/^\/orders\/([^/]+)$/, orderPage],
  [/^\/addresses$/, addressesPage],
  [/^\/login$/, loginPage],
];

const main = byId('main');
let leaving = new AbortController();
let view = new View(leaving.signal, redraw, go);

/** A link for the shop to use: it signs the shopper in and shows the sales. */
async function loginPage() {
  history.replaceState(null, '', '/');
  if (settings.login_url && !token()) signIn();
  else await open();
}

/** @param {string} path */
function routeOf(path) {
  return routes.find(([pattern]) => pattern.test(path));
}

function redraw() {
  document.title = [view.title, shopName].filter(Boolean).join(' · ');
  patch(byId('header'), header(open));
  patch(main, view.stale && h('p', { id: 'stale', class: 'notice warn', role: 'status' }, t.reconnecting), view.draw());
}

/** Shows the page that the address names. */
async function open() {
  collectToken();
  leaving.abort();
  leaving = new AbortController();
  const opened = (view = new View(leaving.signal, redraw, go));
  // No element, and so no listener, may outlive its page.
  main.replaceChildren();
  opened.show('', spinner);

  const problem = await opened.attempt(async () => {
    const route = routeOf(location.pathname);
    if (!route) throw new Problem(404, { code: 'not_found' });
    const [pattern, page] = route;
    await clockReady();
    await page(opened, pattern.exec(location.pathname)?.[1] ?? '');
  });
  if (problem && opened === view) opened.show('', () => failure(problem, open));
}

/** @param {string} path */
function go(path) {
  history.pushState(null, '', path);
  scrollTo(0, 0);
  main.focus({ preventScroll: true });
  open();
}

document.addEventListener('click', (event) => {
  const link = event.target instanceof Element ? event.target.closest('a') : null;
  const elsewhere = event.metaKey || event.ctrlKey || event.shiftKey || event.altKey;
  if (!link || elsewhere || link.origin !== location.origin || !routeOf(link.pathname)) return;
  event.preventDefault();
  go(link.pathname + link.search);
});
document.addEventListener('visibilitychange', () => document.hidden || view.attempt(readClock));
addEventListener('popstate', open);
// The shopper signed in or out in another tab.
addEventListener('storage', (event) => event.key === tokenKey && open());

open();
