// The shopper API, a method to a route.

/** @import { Options } from '/assets/shared/http.js' */
/** @import { Address, Draw, Entry, Order, Page, Sale } from '/assets/shared/types.js' */

import { Problem, path, request } from '/assets/shared/http.js';
import { persist } from './retry.js';
import { signOut, token } from './session.js';

/** @typedef {Parameters<typeof request>[0]} Method */

const pageSize = 48;

export class Api {
  /** @param {AbortSignal} [signal] Ends every request, when the shopper has gone elsewhere. */
  constructor(signal) {
    this.signal = signal;
  }

  // The catalogue is asked for without a token, so that a CDN can answer.

  /** @type {(endsAfter: string, cursor: string) => Promise<Page<Sale>>} */
  sales = (endsAfter, cursor) => this.#public('/v1/sales', { ends_after: endsAfter, cursor, limit: pageSize });

  /** @type {(id: string) => Promise<Sale>} */
  sale = (id) => this.#public(path`/v1/sales/${id}`);

  /** @type {(saleId: string) => Promise<Draw>} */
  draw = (saleId) => this.#public(path`/v1/sales/${saleId}/draw`);

  // These three are sent once. purchase.js repeats them as a whole, as a challenge's answer is good only once.

  /** @type {(saleId: string, json: {price: string, challenge?: string}) => Promise<{code: string}>} */
  code = (saleId, json) => this.#once('POST', path`/v1/sales/${saleId}/code`, { json });

  /** @type {(saleId: string, json: {code: string, quantity: number}) => Promise<Entry>} */
  enter = (saleId, json) => this.#once('POST', path`/v1/sales/${saleId}/entry`, { json });

  /** @type {(saleId: string, json: {price: string, quantity: number, challenge?: string}) => Promise<Entry>} */
  joinLine = (saleId, json) => this.#once('POST', path`/v1/sales/${saleId}/waitlist`, { json });

  /** @type {(saleId: string) => Promise<Entry>} */
  leaveLine = (saleId) => this.#persist('DELETE', path`/v1/sales/${saleId}/waitlist`);

  /** @type {(saleId: string, waitSeconds?: number) => Promise<Entry>} */
  entry = (saleId, wait) => this.#persist('GET', path`/v1/sales/${saleId}/entry`, { query: { wait } });

  /** @type {(saleId: string) => Promise<{ticket: string}>} */
  ticket = (saleId) => this.#persist('GET', path`/v1/sales/${saleId}/draw/ticket`);

  /** @type {(cursor: string) => Promise<Page<Order>>} */
  orders = (cursor) => this.#persist('GET', '/v1/orders', { query: { cursor, limit: pageSize } });

  /** @type {(id: string) => Promise<Order>} */
  order = (id) => this.#persist('GET', path`/v1/orders/${id}`);

  /** @type {(id: string, addressId: string) => Promise<Order>} */
  confirm = (id, addressId) => this.#persist('POST', path`/v1/orders/${id}/confirm`, { json: { address_id: addressId } });

  /** @type {(id: string) => Promise<Order>} */
  cancel = (id) => this.#persist('POST', path`/v1/orders/${id}/cancel`);

  /** @type {(cursor: string) => Promise<Page<Address>>} */
  addresses = (cursor) => this.#persist('GET', '/v1/addresses', { query: { cursor } });

  /** @type {(json: Omit<Address, 'id'>) => Promise<Address>} */
  addAddress = (json) => this.#once('POST', '/v1/addresses', { json });

  /** @type {(id: string, json: Omit<Address, 'id'>) => Promise<Address>} */
  replaceAddress = (id, json) => this.#persist('PUT', path`/v1/addresses/${id}`, { json });

  /** @type {(id: string) => Promise<null>} */
  deleteAddress = (id) => this.#persist('DELETE', path`/v1/addresses/${id}`);

  /**
   * @template Reply
   * @param {string} url
   * @param {Options['query']} [query]
   * @returns {Promise<Reply>}
   */
  #public(url, query) {
    return persist(() => request('GET', url, { query, signal: this.signal }), this.signal);
  }

  /**
   * @template Reply
   * @param {Method} method
   * @param {string} url
   * @param {Options} [options]
   * @returns {Promise<Reply>}
   */
  #persist(method, url, options) {
    return persist(() => this.#once(method, url, options), this.signal);
  }

  /**
   * @template Reply
   * @param {Method} method
   * @param {string} url
   * @param {Options} [options]
   * @returns {Promise<Reply>}
   */
  async #once(method, url, options) {
    const sent = token();
    if (!sent) throw new Problem(401, { code: 'unauthenticated' });
    try {
      return await request(method, url, { ...options, headers: { Authorization: `Bearer ${sent}` }, signal: this.signal });
    } catch (error) {
      if (error instanceof Problem && error.code === 'unauthenticated' && token() === sent) signOut();
      throw error;
    }
  }
}

/**
 * Gives null for a thing that is not there, and passes every other error on: `.catch(ifMissing)`.
 * @param {unknown} error
 */
export function ifMissing(error) {
  if (error instanceof Problem && error.code === 'not_found') return null;
  throw error;
}
