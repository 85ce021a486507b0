// Logging in and out. The session itself is a cookie that scripts cannot read.

import { request } from '/assets/shared/http.js';

/** The server takes no change from a session without this header, which another site cannot send. */
export const consoleHeaders = { 'X-Flashsale-Console': '1' };

/** @param {string} token */
export async function logIn(token) {
  await request('POST', '/session', { json: { token }, headers: consoleHeaders });
}

export async function logOut() {
  await request('DELETE', '/session', { headers: consoleHeaders });
  location.assign('/login');
}

export async function hasSession() {
  /** @type {{actor: string}} */
  const session = await request('GET', '/session');
  return session.actor !== '';
}
