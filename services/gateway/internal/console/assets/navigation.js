// Addresses within the console. They live in the fragment, so each view can be bookmarked.

import { path, withQuery } from '/assets/shared/http.js';

/** @param {string} id */
export const saleAddress = (id) => path`#/sales/${id}`;

/** @param {string} id */
export const orderAddress = (id) => path`#/orders/${id}`;

/** @param {string} id */
export const shopperAddress = (id) => path`#/shoppers/${id}`;

/**
 * Opens a view, or reads it afresh if it is open already.
 * @param {string} address
 * @param {Record<string, string>} [query]
 */
export function go(address, query = {}) {
  const before = location.href;
  location.hash = withQuery(address, query);
  if (location.href === before) reload();
}

export function reload() {
  dispatchEvent(new HashChangeEvent('hashchange'));
}
