// The menu, with the shop's zone and who is logged in.

import { byId, fill, h, svg } from '/assets/shared/dom.js';
import { languageSwitch, translated } from '/assets/shared/i18n.js';
import { brand, button } from './parts/page.js';
import { logOut } from './session.js';
import { shop } from './shop.js';
import { words } from './words.js';

const text = translated(
  { skip: 'Skip to the page', zone: 'Times are in', logOut: 'Log out' },
  { skip: '跳到正文', zone: '时区', logOut: '退出' },
);

const sections = [
  { section: '', name: words.overview, icon: 'M3 3h6v8H3zM13 3h4v4h-4zM13 11h4v6h-4zM3 15h6v2H3z' },
  { section: 'sales', name: words.sales, icon: 'M3 3h7l7 7-7 7-7-7zM7 7h.01' },
  { section: 'import', name: words.import, icon: 'M10 13V3M6 7l4-4 4 4M3 13v4h14v-4' },
  { section: 'orders', name: words.orders, icon: 'M5 3h10v14l-2.5-1.5L10 17l-2.5-1.5L5 17zM8 7h4M8 11h4' },
  { section: 'refunds', name: words.refunds, icon: 'M7 4 3 8l4 4M3 8h10a4 4 0 0 1 0 8H9' },
  { section: 'blocks', name: words.blocks, icon: 'M5 5a7 7 0 1 0 10 10A7 7 0 1 0 5 5l10 10' },
  { section: 'log', name: words.log, icon: 'M10 3a7 7 0 1 0 .01 0M10 6v4l3 2' },
  { section: 'audit', name: words.audit, icon: 'M10 2l6 3v5c0 4-3 6-6 8-3-2-6-4-6-8V5zM7 10l2 2 4-4' },
  { section: 'dead-letters', name: words.deadLetters, icon: 'M3 5h14v11H3zM3 6l7 5 7-5' },
];

/** @param {string} current The first segment of the address. */
export function showSidebar(current) {
  const links = sections.map(({ section, name, icon }) =>
    h('a', { href: `#/${section}`, 'aria-current': section === current && 'page' },
      svg('svg', { viewBox: '0 0 20 20', 'aria-hidden': 'true' }, svg('path', { d: icon })), name));
  const skip = () => document.querySelector('h1')?.focus();
  fill(byId('sidebar'),
    h('button', { type: 'button', class: 'button quiet visually-hidden', on: { click: skip } }, text.skip),
    brand(),
    h('nav', { 'aria-label': words.console }, links),
    h('p', { id: 'zone' }, text.zone, ' ', h('strong', {}, shop.zone)),
    h('div', { class: 'account' }, h('strong', {}, shop.actor), languageSwitch(), button(text.logOut, logOut, { id: 'log-out', class: 'button quiet' })));
  // On a phone the menu is a strip that scrolls.
  links.find((link) => link.ariaCurrent)?.scrollIntoView({ block: 'nearest', inline: 'center' });
}
