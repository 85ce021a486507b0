// The log of who changed what.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { actionTable } from '../parts/action-table.js';
import { field, filters } from '../parts/form.js';
import { card, heading } from '../parts/page.js';
import { words } from '../words.js';

/** @import { View } from '../types.js' */

const text = translated(
  { intro: 'Every change by an admin or an import, newest first.', actor: 'Admin\'s name', subject: 'ID of a sale, order or shopper' },
  { intro: '管理员和导入任务的每一次改动，最新的在前。', actor: '操作人', subject: '活动、订单或买家的 ID' },
);

/** @type {View} */
export async function logView({ query: { actor, subject } }) {
  return [
    heading(words.log, text.intro),
    card(null,
      filters('#/log', field(text.actor, h('input', { name: 'actor', value: actor })), field(text.subject, h('input', { name: 'subject', value: subject }))),
      await actionTable({ actor, subject })),
  ];
}
