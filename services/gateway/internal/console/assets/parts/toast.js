// A short word on how an action went, which outlasts a change of view.

import { byId, fill, h } from '/assets/shared/dom.js';
import { failure } from './failure.js';

/** @param {string} message */
export function toast(message) {
  show(h('p', { class: 'notice good' }, message), 6000);
}

/** @param {unknown} error */
export function toastFailure(error) {
  show(failure(error), 15_000);
}

/**
 * @param {HTMLElement} notice
 * @param {number} forMs
 */
function show(notice, forMs) {
  fill(byId('toast'), notice);
  setTimeout(() => notice.remove(), forMs);
}
