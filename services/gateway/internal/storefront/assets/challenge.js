// The challenge widget. Its script is loaded only when a sale asks for it.

/** @import { Settings } from './settings.js' */

import { h } from '/assets/shared/dom.js';
import { Problem } from '/assets/shared/http.js';
import { locale } from '/assets/shared/i18n.js';

/**
 * The part that Turnstile, hCaptcha and reCAPTCHA have in common.
 * @typedef {object} Provider
 * @property {(box: HTMLElement, options: {sitekey: string, callback: (answer: string) => void}) => unknown} render
 */

/** @typedef {NonNullable<Settings['widget']>} Widget */

/** @type {Promise<Provider> | undefined} */
let loading;

/**
 * Shows a new widget, and gives its answer. The widget shows its own errors and offers another try.
 * @param {Widget} widget
 * @param {HTMLElement} box
 * @param {AbortSignal} signal
 * @returns {Promise<string>}
 */
export function solveChallenge(widget, box, signal) {
  return new Promise((resolve, reject) => {
    signal.addEventListener('abort', () => reject(signal.reason));
    loading ??= load(widget);
    loading.then((provider) => provider.render(box.appendChild(h('div')), { sitekey: widget.site_key, callback: resolve })).catch(reject);
  });
}

/**
 * @param {Widget} widget
 * @returns {Promise<Provider>}
 */
function load(widget) {
  return new Promise((resolve, reject) => {
    Object.assign(window, { challengeLoaded: () => resolve(Reflect.get(window, widget.global)) });
    const fail = () => {
      loading = undefined;
      reject(new Problem(0, { code: 'unreachable' }));
    };
    const query = new URLSearchParams({ render: 'explicit', onload: 'challengeLoaded', hl: locale });
    document.head.append(h('script', { src: `${widget.script}?${query}`, on: { error: fail } }));
  });
}
