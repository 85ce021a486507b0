// The small parts that views are made of.

import { h } from '/assets/shared/dom.js';
import { stateNames } from '../words.js';
import { whileBusy } from './busy.js';
import { toastFailure } from './toast.js';

/** @import { Attributes, Child } from '/assets/shared/dom.js' */

export function brand() {
  return h('p', { class: 'brand' }, h('img', { src: '/assets/shared/icon.svg', alt: '', width: 28, height: 28 }), 'flashsale');
}

/**
 * The top of a view.
 * @param {string} title
 * @param {Child} [subtitle]
 * @param {...Child} controls
 */
export function heading(title, subtitle, ...controls) {
  return h('div', { class: 'heading' },
    h('div', {}, h('h1', { tabindex: -1 }, title), subtitle && h('p', { class: 'muted' }, subtitle)),
    h('div', { class: 'controls' }, ...controls));
}

/**
 * @param {Child} title
 * @param {...Child} children
 */
export function card(title, ...children) {
  return h('section', { class: 'card stack' }, title && h('h2', {}, title), ...children);
}

/**
 * @param {string} label
 * @param {() => unknown} work Its failure is shown as a toast.
 * @param {Attributes} [attributes]
 */
export function button(label, work, attributes = {}) {
  const element = h('button', { type: 'button', class: 'button', ...attributes }, label);
  element.addEventListener('click', (event) => {
    // The second click of a double click may land on the button that took the first one's place,
    // such as Resume after Pause.
    if (event.detail < 2) whileBusy(element, work, toastFailure);
  });
  return element;
}

/**
 * @param {string} label
 * @param {string} href
 * @param {Attributes} [attributes]
 */
export function linkButton(label, href, attributes = {}) {
  return h('a', { class: 'button', href, ...attributes }, label);
}

/** @type {Partial<Record<keyof typeof stateNames, string>>} */
const tones = {
  scheduled: 'info', open: 'good', sold_out: 'bad', paused: 'warn', held: 'info', unpaid: 'warn', paid: 'good',
  refund_due: 'bad', applied: 'good', created: 'good', updated: 'warn',
};

/** @param {keyof typeof stateNames} state */
export function stateBadge(state) {
  return h('span', { class: `badge ${tones[state] ?? ''}` }, stateNames[state]);
}

/**
 * Names and values. A pair without a value is left out.
 * @param {[string, Child][]} pairs
 */
export function facts(pairs) {
  return h('dl', { class: 'facts' }, pairs.flatMap(([name, value]) => (value ? [h('dt', {}, name), h('dd', {}, value)] : [])));
}

/**
 * A value with a quieter line below it.
 * @param {Child} first
 * @param {Child} second
 */
export function twoLines(first, second) {
  return h('div', {}, first, second && h('small', {}, second));
}
