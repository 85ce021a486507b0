// Two days at a glance, under whatever needs the operator's attention.

import { h } from '/assets/shared/dom.js';
import { formatCount, formatDay } from '/assets/shared/format.js';
import { withQuery } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { listSales, switchSale } from '../api.js';
import { reload } from '../navigation.js';
import { Refusal } from '../parts/failure.js';
import { ask, field, filters } from '../parts/form.js';
import { keepFresh, redrawing } from '../parts/live.js';
import { button, heading, linkButton } from '../parts/page.js';
import { isMissing, saleColumns } from '../parts/sale-table.js';
import { table } from '../parts/table.js';
import { toast } from '../parts/toast.js';
import { addDays, dayOf, endOf, now, shop, startOf } from '../shop.js';
import { words } from '../words.js';
import { alerts } from './overview-alerts.js';

/** @import { AdminSale, View } from '../types.js' */

const text = translated(
  {
    today: 'Today', tomorrow: 'Tomorrow', day: 'Day', earlier: 'Previous day', later: 'Next day',
    empty: 'No sales on this day.', all: 'This day has more sales. Show them all', publish: 'Publish the drafts',
    visible: 'Shoppers will see these sales, and each will open at its start.', published: 'The drafts are published.',
    missing: (/** @type {string} */ n) => `Published but not loaded: ${n}. Nobody can buy from such a sale. If this lasts over a minute, tell whoever runs the servers.`,
  },
  {
    today: '今天', tomorrow: '明天', day: '日期', earlier: '前一天', later: '后一天',
    empty: '当天没有活动。', all: '当天还有更多活动，查看全部', publish: '发布草稿',
    visible: '买家将看到以下活动，各活动到点自动开始。', published: '草稿已发布。',
    missing: (n) => `有 ${n} 个已发布的活动尚未加载，买家无法购买。如持续超过一分钟，请联系运维人员。`,
  },
);

const refreshMs = 5000;
const salesPerDay = 200;

/** @type {View} */
export async function overviewView({ query, signal }) {
  const today = dayOf(now());
  const first = query.day && /^\d{4}-\d\d-\d\d$/.test(query.day) && Date.parse(query.day) ? query.day : today;
  const days = [first, addDays(first, 1)].map(dayCard);
  const refresh = () => Promise.all(days.map((day) => day.refresh()));
  await refresh();

  /** @type {(label: string, arrow: string, shift: number) => Node} */
  const step = (label, arrow, shift) => linkButton(arrow, `#/?day=${addDays(first, shift)}`, { 'aria-label': label, title: label });
  return [
    heading(words.overview, `${formatDay(now(), shop.zone)} · ${shop.zone}`,
      linkButton(words.import, '#/import'), linkButton(words.newSale, '#/sales/new', { class: 'button primary' })),
    keepFresh(async () => (dayOf(now()) === today ? refresh() : reload()), refreshMs, signal),
    alerts(signal),
    h('div', { class: 'days' },
      step(text.earlier, '‹', -1), linkButton(text.today, '#/'), step(text.later, '›', 1),
      filters('#/', field(text.day, h('input', { type: 'date', name: 'day', value: first, required: true })))),
    ...days.map((day) => day.element),
  ];
}

/** @param {string} day */
function dayCard(day) {
  const element = h('section', { class: 'card stack', 'data-day': day });
  const draw = redrawing(element, (/** @type {{sales: AdminSale[], more: boolean}} */ { sales, more }) => {
    const drafts = sales.filter((sale) => sale.state === 'draft');
    const missing = sales.filter(isMissing).length;
    return [
      h('div', { class: 'spread' }, dayTitle(day),
        drafts.length > 0 && button(`${text.publish} (${drafts.length})`, () => askToPublish(drafts), { id: `publish-${day}` })),
      missing > 0 && h('p', { class: 'notice bad' }, text.missing(formatCount(missing))),
      table(saleColumns, sales, text.empty),
      more && h('a', { href: withQuery('#/sales', { from: day, to: day }) }, text.all),
    ];
  });
  const refresh = async () => {
    const page = await listSales({ ends_after: startOf(day), starts_before: endOf(day), limit: salesPerDay });
    draw({ sales: page.items, more: Boolean(page.next_cursor) });
  };
  return { element, refresh };
}

/** @param {string} day */
function dayTitle(day) {
  const today = dayOf(now());
  const name = { [today]: text.today, [addDays(today, 1)]: text.tomorrow }[day];
  const date = formatDay(day, 'UTC');
  return h('h2', {}, name ? [name, ' ', h('span', { class: 'muted' }, date)] : date);
}

/** @param {AdminSale[]} drafts */
function askToPublish(drafts) {
  const send = async () => {
    for (const { id, title } of drafts) {
      await switchSale(id, 'publish').catch((error) => {
        throw error.transient ? error : new Refusal(`${title}: ${error.message}`);
      });
    }
    toast(text.published);
    reload();
  };
  ask({ title: text.publish, submit: text.publish, send }, h('p', {}, text.visible), h('ul', {}, drafts.map((sale) => h('li', {}, sale.title))));
}
