// The audit, and the repair of what it finds.

import { fill, h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { translated } from '/assets/shared/i18n.js';
import { audit } from '../api.js';
import { saleAddress } from '../navigation.js';
import { field, form } from '../parts/form.js';
import { button, card, heading } from '../parts/page.js';
import { longTable } from '../parts/table.js';
import { now, showExactTime } from '../shop.js';
import { words } from '../words.js';

/** @import { Column } from '../parts/table.js' */
/** @import { SaleAudit, View } from '../types.js' */

const text = translated(
  {
    intro: 'Checks that no unit is sold twice or lost, and that no shopper has two orders in a sale. It is safe during a sale.',
    all: 'All published sales', run: 'Run the audit', repair: 'Repair', findings: 'What differs', repaired: 'What was repaired',
    ok: 'Everything adds up. Sales checked:', bad: 'Sales in which something differs:',
    repairing: 'A repair rebuilds a sale\'s fast stock counter from its orders. It changes no order, and shoppers may have to wait a moment.',
    unrepaired: 'The repair did not settle everything. Pause these sales, and show this page to whoever runs the servers.',
  },
  {
    intro: '检查是否存在超卖、少卖，或同一买家在一个活动中有两笔订单。活动进行中也可以放心执行。',
    all: '全部已发布的活动', run: '开始对账', repair: '修复', findings: '差异', repaired: '已修复',
    ok: '账目一致。已检查的活动数：', bad: '存在差异的活动数：',
    repairing: '修复会根据订单重建活动的缓存库存，不会改动任何订单，买家可能需要稍等片刻。',
    unrepaired: '修复后仍有差异。请暂停这些活动，并将本页内容告知运维人员。',
  },
);

/** @param {string[]} lines */
const list = (lines) => (lines.length ? h('ul', {}, lines.map((line) => h('li', {}, line))) : words.none);

/** @type {Column<SaleAudit>[]} */
const columns = [
  { name: words.sale, kind: 'short', cell: ({ sale_id }) => h('a', { href: saleAddress(sale_id) }, h('code', {}, sale_id)) },
  { name: text.findings, cell: ({ findings }) => list(findings) },
  { name: text.repaired, cell: ({ repaired }) => list(repaired) },
];

/** @type {View} */
export async function auditView({ query }) {
  const result = h('div', { id: 'result', class: 'stack', role: 'status' });

  /**
   * @param {string} sale_id Empty for all.
   * @param {boolean} repair
   */
  const run = async (sale_id, repair) => {
    const { ok, sales } = await audit({ sale_id, repair });
    const noted = sales.filter(({ findings, repaired }) => findings.length + repaired.length > 0);
    const verdict = ok ? `${text.ok} ${formatCount(sales.length)}` : `${text.bad} ${formatCount(noted.filter(({ findings }) => findings.length).length)}`;
    fill(result,
      h('p', { class: `notice ${ok ? 'good' : 'bad'}` }, h('strong', {}, verdict), h('small', {}, showExactTime(now()))),
      noted.length > 0 && longTable(columns, noted),
      !ok && h('p', {}, repair ? text.unrepaired : text.repairing),
      !ok && h('p', {}, button(text.repair, () => run(sale_id, true), { id: 'repair' })));
  };
  /** @param {Record<string, string>} values */
  const send = ({ sale_id }) => {
    fill(result);
    return run(sale_id.trim(), false);
  };
  const start = form({ submit: text.run, send }, field(words.saleID, h('input', { name: 'sale_id', value: query.sale_id, placeholder: text.all })));
  start.className = 'filters';
  return [heading(words.audit, text.intro), card(null, start, result)];
}
