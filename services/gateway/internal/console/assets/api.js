// The admin API, called with the session's cookie.

import { path, Problem, request, withQuery } from '/assets/shared/http.js';
import { consoleHeaders } from './session.js';

/** @import { Options } from '/assets/shared/http.js' */
/** @import { Draw, Ledger, Order, Page } from '/assets/shared/types.js' */
/** @import * as T from './types.js' */

/** @typedef {{cursor?: string, limit?: number}} Paging */

const root = '/admin/v1';

/** For the calls whose work grows with the shop's data. */
const patienceMs = 10 * 60_000;

/**
 * @template Reply
 * @param {Parameters<typeof request>[0]} method
 * @param {string} route
 * @param {Options} [options]
 * @returns {Promise<Reply>}
 */
async function call(method, route, options = {}) {
  try {
    return await request(method, root + route, { ...options, headers: { ...consoleHeaders, ...options.headers } });
  } catch (error) {
    if (error instanceof Problem && error.code === 'unauthenticated') location.replace(`/login${location.hash}`);
    throw error;
  }
}

/** @type {() => Promise<T.Settings>} */
export const getSettings = () => call('GET', '/settings');

/** @type {(query: Paging & {sku?: string, ends_after?: string, starts_before?: string}) => Promise<Page<T.AdminSale>>} */
export const listSales = (query) => call('GET', '/sales', { query });

/** @type {(id: string) => Promise<T.AdminSale>} */
export const getSale = (id) => call('GET', path`/sales/${id}`);

/** @type {(json: T.SaleInput) => Promise<T.AdminSale>} */
export const createSale = (json) => call('POST', '/sales', { json });

/** @type {(id: string, json: T.SaleInput) => Promise<T.AdminSale>} */
export const editSale = (id, json) => call('PATCH', path`/sales/${id}`, { json });

/** @type {(id: string) => Promise<null>} */
export const deleteSale = (id) => call('DELETE', path`/sales/${id}`);

/** @type {(id: string, step: 'publish' | 'pause' | 'resume' | 'end') => Promise<T.AdminSale>} */
export const switchSale = (id, step) => call('POST', path`/sales/${id}/${step}`);

/** @type {(id: string, starts_at: string) => Promise<T.AdminSale>} */
export const copySale = (id, starts_at) => call('POST', path`/sales/${id}/copy`, { json: { starts_at } });

/** @type {(id: string, delta: number, key: string) => Promise<T.AdminSale>} */
export const changeStock = (id, delta, key) =>
  call('POST', path`/sales/${id}/stock`, { json: { delta }, headers: { 'Idempotency-Key': key } });

/** @type {(id: string, until: string) => Promise<{extended: number}>} */
export const extendDeadlines = (id, until) => call('POST', path`/sales/${id}/extend`, { json: { until }, timeoutMs: patienceMs });

/** @type {(id: string) => Promise<Ledger>} */
export const getLedger = (id) => call('GET', path`/sales/${id}/ledger`);

/** @type {(id: string) => Promise<Draw>} */
export const getDraw = (id) => call('GET', path`/sales/${id}/draw`);

/** @type {(file: Blob, options: URLSearchParams) => Promise<T.Import>} */
export const importSales = (file, options) => call('POST', `/imports?${options}`, { file, timeoutMs: patienceMs });

/** @type {(query: Paging) => Promise<Page<T.ImportRun>>} */
export const listImportRuns = (query) => call('GET', '/imports', { query });

/** @param {'xlsx' | 'csv'} format */
export const templateURL = (format) => withQuery(`${root}/imports/template`, { format });

/** @type {(query: Paging & T.OrderFilter) => Promise<Page<Order>>} */
export const listOrders = (query) => call('GET', '/orders', { query });

/** @param {T.OrderFilter} filter */
export const exportURL = (filter) => withQuery(`${root}/orders.csv`, filter);

/** @type {(id: string) => Promise<Omit<Order, 'payments'> & {payments: T.AdminPayment[]}>} */
export const getOrder = (id) => call('GET', path`/orders/${id}`);

/** @type {(id: string) => Promise<Page<T.Step>>} */
export const getOrderHistory = (id) => call('GET', path`/orders/${id}/history`);

/** @type {(id: string, how: 'cancel' | 'refund', restock: boolean) => Promise<Order>} */
export const revokeOrder = (id, how, restock) => call('POST', path`/orders/${id}/${how}`, { json: { restock } });

/** @type {(query: Paging & {state: string}) => Promise<Page<T.AdminPayment>>} */
export const listPayments = (query) => call('GET', '/payments', { query });

/** @type {(id: string) => Promise<T.AdminPayment>} */
export const markRefunded = (id) => call('POST', path`/payments/${id}/refunded`);

/** @type {(query: Paging) => Promise<Page<T.Block>>} */
export const listBlocks = (query) => call('GET', '/blocks', { query });

/** @type {(userID: string, reason: string) => Promise<T.Block>} */
export const block = (userID, reason) => call('PUT', path`/blocks/${userID}`, { json: { reason } });

/** @type {(userID: string) => Promise<null>} */
export const unblock = (userID) => call('DELETE', path`/blocks/${userID}`);

/** @type {(userID: string) => Promise<{addresses: number, orders: number}>} */
export const eraseShopper = (userID) => call('POST', path`/shoppers/${userID}/erase`);

/** @type {(query: Paging & {subject?: string, actor?: string}) => Promise<Page<T.Action>>} */
export const listActions = (query) => call('GET', '/actions', { query });

/** @type {(json: {sale_id?: string, repair: boolean}) => Promise<{ok: boolean, sales: T.SaleAudit[]}>} */
export const audit = (json) => call('POST', '/audit', { json, timeoutMs: patienceMs });

/** @type {() => Promise<Page<T.DeadLetter>>} */
export const listDeadLetters = () => call('GET', '/dead-letters');

/** @type {(discard_undecodable: boolean) => Promise<{replayed: number, discarded: number}>} */
export const replayDeadLetters = (discard_undecodable) => call('POST', '/dead-letters/replay', { json: { discard_undecodable } });
