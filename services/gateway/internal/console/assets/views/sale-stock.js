// A stock change that takes effect once, whatever happens to its reply.
//
// The change and its idempotency key are kept in the browser until the server has given a definite
// answer. Until then the dialog offers only that change again, also after a reload.

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { Problem } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { changeStock } from '../api.js';
import { Refusal } from '../parts/failure.js';
import { ask, field } from '../parts/form.js';
import { toast } from '../parts/toast.js';

/** @typedef {{delta: number, key: string}} Change */

export const stockWords = translated(
  {
    title: 'Change stock', delta: 'Units to add or remove', zero: 'Type a number other than 0.', done: 'The stock is now',
    hint: '20 adds twenty units, and -20 removes twenty. Only units that nobody has won can be removed.',
    unanswered: 'This change got no answer, so it may or may not have been made. Send it again: it cannot count twice.',
  },
  {
    title: '调整库存', delta: '增减数量', zero: '请输入不为 0 的数字。', done: '当前库存：',
    hint: '输入 20 表示增加 20 件，-20 表示减少 20 件。只能减少尚未被抢中的库存。',
    unanswered: '这次调整没有收到响应，可能已生效，也可能没有。请再次提交，不会重复计算。',
  },
);

/**
 * @param {string} saleID
 * @param {() => Promise<void>} refresh
 */
export function askForStockChange(saleID, refresh) {
  const slot = `flashsale.console.stock-change.${saleID}`;
  /** @type {Change | null} */
  let change = JSON.parse(localStorage.getItem(slot) ?? 'null');
  const delta = h('input', { type: 'number', name: 'delta', step: 1, required: true, value: change?.delta, readonly: change !== null });
  const unanswered = h('p', { id: 'unanswered', class: 'notice warn', hidden: change === null }, stockWords.unanswered);

  const settle = () => {
    localStorage.removeItem(slot);
    delta.readOnly = false;
    unanswered.hidden = true;
  };
  const send = async () => {
    if (delta.valueAsNumber === 0) throw new Refusal(stockWords.zero);
    change ??= { delta: delta.valueAsNumber, key: crypto.getRandomValues(new Uint32Array(4)).join('-') };
    localStorage.setItem(slot, JSON.stringify(change));
    delta.readOnly = true;
    const sale = await changeStock(saleID, change.delta, change.key).catch((error) => {
      if (isDefinite(error)) {
        change = null;
        settle();
      } else {
        unanswered.hidden = false;
      }
      throw error;
    });
    settle();
    toast(`${stockWords.done} ${formatCount(sale.stock)}`);
    await refresh();
  };
  ask({ title: stockWords.title, submit: stockWords.title, send }, field(stockWords.delta, delta, stockWords.hint), unanswered);
}

/**
 * Whether the server has judged the change itself, and so has not made it.
 * @param {unknown} error
 */
const isDefinite = (error) => error instanceof Problem && ['invalid_request', 'conflict', 'not_found', 'ended'].includes(error.code);
