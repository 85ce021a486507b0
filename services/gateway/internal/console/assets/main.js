// Shows the view that the address names.

import { byId, fill, h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { reload } from './navigation.js';
import { failure } from './parts/failure.js';
import { button, heading } from './parts/page.js';
import { loadShop, shop } from './shop.js';
import { showSidebar } from './sidebar.js';
import { auditView } from './views/audit.js';
import { blocksView } from './views/blocks.js';
import { deadLettersView } from './views/dead-letters.js';
import { importView } from './views/import.js';
import { logView } from './views/log.js';
import { orderView } from './views/order.js';
import { ordersView } from './views/orders.js';
import { overviewView } from './views/overview.js';
import { refundsView } from './views/refunds.js';
import { editSaleView, newSaleView } from './views/sale-edit.js';
import { saleView } from './views/sale.js';
import { salesView } from './views/sales.js';
import { shopperView } from './views/shopper.js';

/** @import { View } from './types.js' */

const text = translated(
  { unknown: 'There is no such page', failed: 'This page could not be shown', retry: 'Try again' },
  { unknown: '页面不存在', failed: '无法显示此页面', retry: '重试' },
);

/**
 * A star stands for an id.
 * @type {Map<string, View>}
 */
const views = new Map([
  ['', overviewView],
  ['sales', salesView],
  ['sales/new', newSaleView],
  ['sales/*', saleView],
  ['sales/*/edit', editSaleView],
  ['import', importView],
  ['orders', ordersView],
  ['orders/*', orderView],
  ['shoppers/*', shopperView],
  ['refunds', refundsView],
  ['blocks', blocksView],
  ['log', logView],
  ['audit', auditView],
  ['dead-letters', deadLettersView],
]);

const main = byId('view');
let visit = new AbortController();

/** @param {AbortSignal} signal */
async function render(signal) {
  const address = new URL(location.hash.slice(1) || '/', location.origin);
  const segments = address.pathname.slice(1).split('/');
  const [section, id = '', ...rest] = segments;
  if (!shop.actor) await loadShop();
  showSidebar(section);
  const view = views.get(segments.join('/')) ?? views.get([section, '*', ...rest].join('/'));
  return view ? view({ id: decodeURIComponent(id), query: Object.fromEntries(address.searchParams), signal }) : heading(text.unknown);
}

async function show() {
  visit.abort();
  visit = new AbortController();
  const { signal } = visit;
  document.querySelector('dialog')?.close();
  // The view that is leaving takes no more clicks, such as a second one on Save.
  main.inert = true;
  const content = await render(signal).catch((error) => [heading(text.failed), failure(error), h('p', {}, button(text.retry, reload))]);
  if (signal.aborted) return;
  fill(main, content);
  main.inert = false;
  const title = main.querySelector('h1');
  document.title = `${title?.textContent} · flashsale`;
  title?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener('hashchange', show);
await show();
