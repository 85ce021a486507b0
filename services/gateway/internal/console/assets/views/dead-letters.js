// The queue messages that the worker gave up on.

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { listDeadLetters, replayDeadLetters } from '../api.js';
import { reload, saleAddress } from '../navigation.js';
import { ask, choice } from '../parts/form.js';
import { button, card, heading, twoLines } from '../parts/page.js';
import { longTable } from '../parts/table.js';
import { toast } from '../parts/toast.js';
import { showExactTime } from '../shop.js';
import { words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { DeadLetter, View } from '../types.js' */

const text = translated(
  {
    intro: 'Queue messages that could not be processed, such as entries or returned units. There should be none.',
    empty: 'There are no dead letters.', queue: 'Queue', bytes: 'bytes', unreadable: 'Unreadable', replay: 'Process them again',
    safe: 'This is safe to repeat: work that was already done is not done twice.',
    discard: 'Delete the unreadable ones', discardHint: 'Otherwise they stay here.',
    replayed: (/** @type {string[]} */ [queued, deleted]) => `Queued again: ${queued}. Deleted: ${deleted}.`,
  },
  {
    intro: '未能处理的队列消息，例如抢购请求或退回的库存。正常情况下应为空。',
    empty: '没有死信。', queue: '队列', bytes: '字节', unreadable: '无法解析', replay: '重新处理',
    safe: '可以放心重复操作：已完成的处理不会重复执行。',
    discard: '删除无法解析的消息', discardHint: '否则它们会保留在这里。',
    replayed: ([queued, deleted]) => `已重新入队 ${queued} 条，已删除 ${deleted} 条。`,
  },
);

/** @type {Column<DeadLetter>[]} */
const columns = [
  { name: words.time, kind: 'short', cell: ({ at }) => at && showExactTime(at) },
  { name: text.queue, cell: ({ queue, size_bytes }) => twoLines(queue, `${formatCount(size_bytes)} ${text.bytes}`) },
  { name: words.reason, cell: ({ reason }) => reason },
  {
    name: words.sales,
    cell: ({ sale_ids }) => (sale_ids.length ? sale_ids.map((id) => h('p', {}, h('a', { href: saleAddress(id) }, id))) : text.unreadable),
  },
];

/** @type {View} */
export async function deadLettersView() {
  const { items } = await listDeadLetters();
  return [
    heading(words.deadLetters, text.intro, items.length > 0 && button(text.replay, askToReplay, { id: 'replay', class: 'button primary' })),
    card(null, longTable(columns, items, text.empty)),
  ];
}

function askToReplay() {
  /** @param {Record<string, string>} values */
  const send = async (values) => {
    const { replayed, discarded } = await replayDeadLetters('discard' in values);
    toast(text.replayed([replayed, discarded].map(formatCount)));
    reload();
  };
  ask({ title: text.replay, submit: text.replay, send },
    h('p', {}, text.safe), choice(h('input', { type: 'checkbox', name: 'discard' }), text.discard, text.discardHint));
}
