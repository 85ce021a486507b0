// The block list.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { block, listBlocks, unblock } from '../api.js';
import { go, reload, shopperAddress } from '../navigation.js';
import { field, form } from '../parts/form.js';
import { button, card, heading } from '../parts/page.js';
import { pagedTable } from '../parts/table.js';
import { toast } from '../parts/toast.js';
import { showTime } from '../shop.js';
import { words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { Block, View } from '../types.js' */

const text = translated(
  {
    intro: 'A blocked shopper cannot enter a sale or join a waitlist, and loses any place in a waitlist or draw. Orders that they have already won stay.',
    block: 'Block', unblock: 'Unblock', blocked: 'The shopper is blocked.', unblocked: 'The block is lifted.', empty: 'Nobody is blocked.',
  },
  {
    intro: '被拉黑的买家不能参与抢购或加入候补，并会被移出候补和抽签；已抢中的订单不受影响。',
    block: '拉黑', unblock: '解除', blocked: '已加入黑名单。', unblocked: '已解除拉黑。', empty: '黑名单为空。',
  },
);

/** @type {Column<Block>[]} */
const columns = [
  { name: words.shopper, cell: ({ user_id }) => h('a', { href: shopperAddress(user_id) }, user_id) },
  { name: words.reason, cell: ({ reason }) => reason },
  { name: words.time, kind: 'short', cell: ({ at }) => showTime(at) },
  { name: words.actions, kind: 'short', cell: ({ user_id }) => button(text.unblock, () => lift(user_id), { class: 'button unblock' }) },
];

/** @type {View} */
export async function blocksView({ query }) {
  // The id is not trimmed: with a space at its end, it is another shopper's.
  const adding = form({ submit: text.block, send: ({ user_id, reason }) => add(user_id, reason) },
    field(words.shopperID, h('input', { name: 'user_id', value: query.user_id, required: true })),
    field(words.reason, h('input', { name: 'reason' })));
  adding.className = 'filters';
  return [heading(words.blocks, text.intro), card(null, adding, await pagedTable(columns, (cursor) => listBlocks({ cursor }), text.empty))];
}

/**
 * @param {string} userID
 * @param {string} reason
 */
async function add(userID, reason) {
  await block(userID, reason);
  toast(text.blocked);
  go('#/blocks');
}

/** @param {string} userID */
async function lift(userID) {
  await unblock(userID);
  toast(text.unblocked);
  reload();
}
