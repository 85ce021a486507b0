// One request to the API, with every failure as a Problem.

/** @import { Page, ProblemBody } from './types.js' */

export class Problem extends Error {
  /**
   * @param {number} status 0 when no reply came.
   * @param {ProblemBody} body
   * @param {number} [retryAfterMs]
   */
  constructor(status, body, retryAfterMs = 0) {
    super(body.detail || body.title || body.code);
    this.status = status;
    this.code = body.code;
    this.body = body;
    this.retryAfterMs = retryAfterMs;
  }

  /** Whether the same request may succeed a little later. */
  get transient() {
    return this.code === 'busy' || this.code === 'rate_limited' || this.code === 'unreachable';
  }
}

/**
 * @typedef {object} Options
 * @property {unknown} [json] Sent as the body.
 * @property {Blob} [file] Sent as the body, as it is.
 * @property {Record<string, string | number | boolean | null | undefined>} [query] Empty values are left out.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal] Ends the request with the signal's reason, which is no Problem.
 * @property {number} [timeoutMs]
 */

/**
 * @template Reply
 * @param {'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE'} method
 * @param {string} url
 * @param {Options} [options]
 * @returns {Promise<Reply>} The reply's JSON, or null for an empty one.
 */
export async function request(method, url, { json, file, query = {}, headers = {}, signal, timeoutMs = 30_000 } = {}) {
  const timeout = AbortSignal.timeout(timeoutMs);
  try {
    const reply = await fetch(withQuery(url, query), {
      method,
      headers: json === undefined ? headers : { 'Content-Type': 'application/json', ...headers },
      body: json === undefined ? file : JSON.stringify(json),
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    const body = JSON.parse((await reply.text()) || 'null');
    if (reply.ok) return body;
    const retryAfterMs = 1000 * Number(reply.headers.get('Retry-After')) || 0;
    throw new Problem(reply.status, body?.code ? body : { code: 'unreachable' }, retryAfterMs);
  } catch (error) {
    signal?.throwIfAborted();
    throw error instanceof Problem ? error : new Problem(0, { code: 'unreachable', detail: String(error) });
  }
}

/**
 * Follows a list's cursor to its end.
 * @template Item
 * @param {(cursor: string) => Promise<Page<Item>>} readPage
 * @returns {Promise<Item[]>}
 */
export async function allPages(readPage) {
  const items = [];
  let cursor = '';
  do {
    const page = await readPage(cursor);
    items.push(...page.items);
    cursor = page.next_cursor ?? '';
  } while (cursor);
  return items;
}

/**
 * @param {string} url
 * @param {NonNullable<Options['query']>} query
 */
export function withQuery(url, query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== null && value !== '');
  return given.length ? `${url}?${new URLSearchParams(given.map(([name, value]) => [name, String(value)]))}` : url;
}

/**
 * A template tag that keeps each value within its segment: path`/v1/sales/${id}`.
 * @param {TemplateStringsArray} parts
 * @param {...string} values
 */
export function path(parts, ...values) {
  return String.raw(parts, ...values.map(encodeURIComponent));
}

/**
 * Waits, or rejects as soon as signal is aborted.
 * @param {number} ms
 * @param {AbortSignal} [signal]
 * @returns {Promise<void>}
 */
export function sleep(ms, signal) {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = () => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener('abort', abort);
      resolve();
    }, ms);
    signal?.addEventListener('abort', abort, { once: true });
  });
}
