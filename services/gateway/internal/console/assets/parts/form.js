// Forms, in a view or in a dialog.

import { fill, h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { go } from '../navigation.js';
import { whileBusy } from './busy.js';
import { failure } from './failure.js';

/** @import { Child } from '/assets/shared/dom.js' */

const text = translated({ back: 'Go back', find: 'Show' }, { back: '返回', find: '查询' });

/**
 * @typedef {object} FormOptions
 * @property {string} submit The button's label.
 * @property {(values: Record<string, string>) => unknown} send Its failure is shown above the button.
 * @property {Child} [beside] More buttons.
 */

/**
 * @param {string} label
 * @param {Child} control
 * @param {Child} [hint]
 */
export function field(label, control, hint) {
  return h('label', { class: 'field' }, h('span', {}, label), control, hint && h('small', {}, hint));
}

/**
 * A checkbox or a radio button.
 * @param {HTMLInputElement} input
 * @param {string} label
 * @param {string} [hint]
 */
export function choice(input, label, hint) {
  return h('label', { class: 'choice' }, input, h('span', {}, label, hint && h('small', {}, hint)));
}

/**
 * @param {string} name
 * @param {Record<string, string>} labels By value.
 * @param {string} [selected]
 */
export function select(name, labels, selected) {
  return h('select', { name }, Object.entries(labels).map(([value, label]) => h('option', { value, selected: value === selected }, label)));
}

/**
 * @param {FormOptions} options
 * @param {...Child} children
 */
export function form({ submit, send, beside }, ...children) {
  const outcome = h('div');
  const button = h('button', { type: 'submit', class: 'button primary' }, submit);
  const element = h('form', { class: 'stack' }, ...children, outcome, h('div', { class: 'controls' }, button, beside));
  const work = () => {
    fill(outcome);
    return send(valuesOf(element));
  };
  element.addEventListener('submit', (event) => {
    event.preventDefault();
    whileBusy(button, work, (error) => fill(outcome, failure(error)));
  });
  return element;
}

/** @param {HTMLFormElement} element */
export function valuesOf(element) {
  return Object.fromEntries([...new FormData(element)].map(([name, value]) => [name, String(value)]));
}

/**
 * A list's filters. They go into the address, and so survive a reload.
 * @param {string} address
 * @param {...Child} fields
 */
export function filters(address, ...fields) {
  const element = form({ submit: text.find, send: (values) => go(address, values) }, ...fields);
  element.className = 'filters finding';
  return element;
}

/**
 * Asks in a dialog, which stays open until send succeeds or the operator gives up.
 * @param {FormOptions & {title: string}} options
 * @param {...Child} children
 */
export function ask({ title, submit, send }, ...children) {
  const dialog = h('dialog', { 'aria-labelledby': 'dialog-title' });
  dialog.addEventListener('close', () => dialog.remove());
  const back = h('button', { type: 'button', class: 'button', on: { click: () => dialog.close() } }, text.back);
  /** @type {FormOptions['send']} */
  const sendAndClose = async (values) => {
    await send(values);
    dialog.close();
  };
  fill(dialog, h('h2', { id: 'dialog-title' }, title), form({ submit, send: sendAndClose, beside: back }, ...children));
  document.body.append(dialog);
  dialog.showModal();
  // With nothing to fill in, the focus would be on the button that acts, and Enter twice would be a yes.
  if (!dialog.querySelector('input')) back.focus();
}
