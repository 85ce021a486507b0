// Says why something failed: the kind in the operator's language, then the server's own words.

import { h } from '/assets/shared/dom.js';
import { Problem } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';

const text = translated(
  {
    invalid_request: 'That was not accepted.',
    unauthenticated: 'That token is not valid.',
    not_found: 'That was not found.',
    conflict: 'That cannot be done now.',
    too_large: 'That is too large.',
    rate_limited: 'Too many tries. Wait a moment.',
    busy: 'The system is busy. Try again in a moment.',
    unreachable: 'No answer came. Check the connection and try again.',
    other: 'That did not work.',
  },
  {
    invalid_request: '填写的内容有误。',
    unauthenticated: '令牌无效。',
    not_found: '未找到。',
    conflict: '当前无法执行此操作。',
    too_large: '内容过大。',
    rate_limited: '尝试次数过多，请稍候。',
    busy: '系统繁忙，请稍后重试。',
    unreachable: '没有收到响应，请检查网络后重试。',
    other: '操作未成功。',
  },
);

/** Something that the console refuses by itself, in words that are ready to show. */
export class Refusal extends Error {}

/** @param {unknown} error */
export function failure(error) {
  return h('p', { class: 'notice bad', role: 'alert' }, explain(error));
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof Refusal) return error.message;
  if (!(error instanceof Problem)) {
    reportError(error);
    return `${text.other} ${error}`;
  }
  const kind = h('strong', {}, new Map(Object.entries(text)).get(error.code) ?? text.other);
  return error.transient || error.code === 'unauthenticated' ? kind : [kind, ' ', error.message];
}
