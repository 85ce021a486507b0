// What the server wrote into the page.

import { byId } from '/assets/shared/dom.js';

/**
 * @typedef {object} Settings
 * @property {string} shop_name
 * @property {string} login_url
 * @property {string} payment_url
 * @property {{script: string, global: string, site_key: string}} [widget]
 * @property {boolean} demo
 */

/** @type {Settings} */
export const settings = JSON.parse(byId('settings').textContent);

/**
 * The address of one of the shop's own pages, keeping the query that it was configured with.
 * @param {string} page
 * @param {Record<string, string>} query
 */
export function shopPage(page, query) {
  const url = new URL(page, location.origin);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}
