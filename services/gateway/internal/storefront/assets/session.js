// The shopper's token, which the shop's login page hands over in the URL's fragment.

import { settings, shopPage } from './settings.js';

export const tokenKey = 'flashsale.token';
const nonceKey = 'flashsale.login';

export function token() {
  return localStorage.getItem(tokenKey);
}

/**
 * Goes to the shop's login page.
 * @param {string} [returnPath]
 */
export function signIn(returnPath = location.pathname) {
  const nonce = crypto.getRandomValues(new BigUint64Array(2)).join('');
  localStorage.setItem(nonceKey, nonce);
  location.assign(shopPage(settings.login_url, { return_to: shopPage(returnPath, { login: nonce }) }));
}

export function signOut() {
  localStorage.removeItem(tokenKey);
  sessionStorage.clear();
}

/** Takes a token out of the address bar, and so out of the history and of shared links. */
export function collectToken() {
  const given = new URLSearchParams(location.hash.slice(1)).get('token');
  if (given === null) return;
  // Without the nonce, a stranger's link could sign the shopper in to the stranger's account, and
  // collect the address and the payment. A shop with no login page has only links to sign in by.
  const nonce = localStorage.getItem(nonceKey);
  const asked = nonce !== null && nonce === new URLSearchParams(location.search).get('login');
  if (asked || !settings.login_url) {
    signOut();
    localStorage.setItem(tokenKey, given);
    localStorage.removeItem(nonceKey);
  }
  history.replaceState(null, '', location.pathname);
}
