// The header, and the small parts that several pages have.

/** @import { Child } from '/assets/shared/dom.js' */
/** @import { Problem } from '/assets/shared/http.js' */

import { h, svg } from '/assets/shared/dom.js';
import { languageSwitch } from '/assets/shared/i18n.js';
import { t } from '../messages.js';
import { signIn, signOut, token } from '../session.js';
import { settings } from '../settings.js';

export const shopName = settings.shop_name || t.shopName;

const iconPaths = {
  bag: 'M5 8h14l1 12H4zM9 11V7a3 3 0 0 1 6 0v4',
  check: 'm5 12.5 4.5 4.5L19 7.5',
  clock: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM12 7v5l3 2',
  cross: 'm7 7 10 10M17 7 7 17',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM4 21a8 6 0 0 1 16 0',
  back: 'M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3',
  ticket: 'M3 6h18v4a2 2 0 0 0 0 4v4H3v-4a2 2 0 0 0 0-4zM14 9v1m0 4v1',
};

/** @typedef {keyof typeof iconPaths} IconName */
/** @typedef {'good' | 'warn' | 'bad' | 'info' | 'plain'} Tone */

/** @param {IconName} name */
export function icon(name) {
  return svg('svg', { class: 'icon', viewBox: '0 0 24 24', 'aria-hidden': 'true' }, svg('path', { d: iconPaths[name] }));
}

/**
 * A button that keeps the focus while it is off, so that a keyboard can wait on it for a sale to open.
 * @param {string} id
 * @param {string} label
 * @param {() => unknown} press
 * @param {{kind?: string, off?: boolean}} [options]
 */
export function button(id, label, press, { kind = '', off = false } = {}) {
  /** @param {Event} event */
  const click = ({ currentTarget }) => currentTarget instanceof Element && currentTarget.ariaDisabled !== 'true' && press();
  return h('button', { id, type: 'button', class: `button ${kind}`, 'aria-disabled': off && 'true', on: { click } }, label);
}

/** @param {() => void} reopen */
export function header(reopen) {
  /** @type {(href: string, label: string) => HTMLElement} */
  const tab = (href, label) => h('a', { href, 'aria-current': location.pathname === href && 'page' }, label);
  const leave = () => {
    signOut();
    reopen();
  };
  return h('div', { class: 'masthead' },
    h('a', { class: 'brand', href: '/' },
      h('img', { src: '/assets/shared/icon.svg', alt: '', width: 28, height: 28, loading: 'lazy' }), h('span', {}, shopName)),
    h('nav', {}, tab('/', t.sales), tab('/orders', t.myOrders), tab('/addresses', t.addresses)),
    h('div', { class: 'account' },
      languageSwitch(),
      token()
        ? button('sign-out', t.signOut, leave, { kind: 'quiet' })
        : settings.login_url !== '' && button('sign-in', t.signIn, () => signIn(), { kind: 'quiet' })));
}

export function spinner() {
  return h('div', { class: 'loading', role: 'status' }, h('div', { class: 'spinner' }), h('span', { class: 'visually-hidden' }, t.loading));
}

/**
 * A page with nothing on it but a reason and a way on.
 * @param {IconName} picture
 * @param {string} text
 * @param {Child} [action]
 */
export function blank(picture, text, action) {
  return h('div', { class: 'blank' }, icon(picture), h('p', {}, text), action);
}

export function browseLink() {
  return h('a', { class: 'button primary', href: '/' }, t.browse);
}

/**
 * Stands in for a page that could not be loaded.
 * @param {Problem} problem
 * @param {() => void} retry
 */
export function failure(problem, retry) {
  if (problem.code === 'not_found') return blank('bag', explain(problem), browseLink());
  if (problem.code !== 'unauthenticated') return blank('clock', explain(problem), button('retry', t.tryAgain, retry));
  if (!settings.login_url) return blank('person', t.signInAtShop);
  return blank('person', t.signInToSee, button('sign-in-here', t.signIn, () => signIn(), { kind: 'primary' }));
}

/**
 * A refusal in the shopper's language. The server's own words say which value was wrong.
 * @param {Problem} problem
 */
export function explain(problem) {
  const text = t.problems[problem.code] ?? t.problems.busy;
  return problem.code === 'invalid_request' ? `${text} ${problem.message}` : text;
}

/** @param {Problem | undefined} problem */
export function problemNotice(problem) {
  return problem && h('p', { id: 'problem', class: 'notice bad', role: 'alert' }, explain(problem));
}

/**
 * Says where the shopper stands.
 * @param {{tone: Tone, picture: IconName, title: string, text?: string}} standing
 * @param {...Child} more
 */
export function outcome({ tone, picture, title, text }, ...more) {
  return h('div', { class: `outcome ${tone}` }, icon(picture), h('div', {}, h('h2', {}, title), text && h('p', {}, text), ...more));
}

/**
 * @param {string} className
 * @param {([string, Child] | false)[]} rows
 */
export function facts(className, rows) {
  return h('dl', { class: `facts ${className}` }, rows.map((row) => row && h('div', {}, h('dt', {}, row[0]), h('dd', {}, row[1]))));
}
