// The form of a sale, and the way between its fields and the API's JSON.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { Refusal } from '../parts/failure.js';
import { choice, field, select } from '../parts/form.js';
import { timeField } from '../parts/time-input.js';
import { checkoutNames, fieldNames } from '../words.js';

/** @import { Attributes, Child } from '/assets/shared/dom.js' */
/** @import { SaleInput } from '../types.js' */

const text = translated(
  {
    goods: 'Goods', offer: 'Price and stock', when: 'Time', checkout: 'After a win', fairness: 'Fairness', seconds: 'seconds',
    attributes: 'One a line, such as "Colour: red".', fixed: 'Fixed since publication.', stock: 'Use "Change stock" on the sale\'s page.',
    noColon: 'Each line of the attributes needs a name, a colon and a value:',
    draw: 'Leave it empty for first come, first served. With a time, everyone who enters before it has the same chance.',
    claim: 'Who may enter: login claim', claimHint: 'Such as "tier". Leave it empty to admit everyone.',
    values: 'Who may enter: accepted values', valuesHint: 'One a line, such as "gold".',
    challenge: 'Shoppers pass a challenge first. The shop must have a challenge service set up, or nobody can enter.',
  },
  {
    goods: '商品', offer: '价格与库存', when: '时间', checkout: '抢中之后', fairness: '公平规则', seconds: '秒',
    attributes: '每行一项，例如“颜色：红色”。', fixed: '发布后不可修改。', stock: '请在活动页面使用“调整库存”。',
    noColon: '每行属性都需要名称、冒号和值：',
    draw: '留空即先到先得。填写后，在此之前报名的买家机会均等。',
    claim: '参与资格：登录令牌字段', claimHint: '例如“tier”。留空表示不限。',
    values: '参与资格：允许的值', valuesHint: '每行一个，例如“gold”。',
    challenge: '买家需先通过验证。系统须已配置验证服务，否则无人能参与。',
  },
);

/**
 * @param {SaleInput} sale
 * @param {boolean} published
 */
export function saleFields(sale, published) {
  /** @typedef {'sku' | 'title' | 'image_url' | 'price' | 'list_price' | 'currency' | 'stock' | 'limit' | 'hold_seconds' | 'pay_seconds'} Line */
  /** @type {(name: Line, attributes?: Attributes) => Node} */
  const input = (name, attributes) => h('input', { name, value: sale[name], required: true, ...attributes });
  /** @type {(name: Line, attributes?: Attributes, hint?: Child) => Node} */
  const line = (name, attributes, hint) => field(fieldNames[name], input(name, attributes), hint);
  /** @type {(name: string, content?: string) => Node} */
  const area = (name, content) => h('textarea', { name, rows: 3 }, content);
  /** @type {(name: 'starts_at' | 'ends_at' | 'draw_at', options?: Parameters<typeof timeField>[3]) => Node} */
  const time = (name, options) => timeField(fieldNames[name], name, Date.parse(sale[name] ?? ''), options);
  /** @type {(title: string, ...fields: Child[]) => Node} */
  const group = (title, ...fields) => h('fieldset', { class: 'card' }, h('legend', {}, title), h('div', { class: 'fields' }, ...fields));
  const count = { type: 'number', min: 1 };

  return [
    group(text.goods,
      line('title'),
      line('sku', { readonly: published }, published && text.fixed),
      line('image_url', { required: false, placeholder: 'https://' }),
      field(fieldNames.description, area('description', sale.description)),
      field(fieldNames.attributes, area('attributes', sale.attributes?.map(({ name, value }) => `${name}: ${value}`).join('\n')), text.attributes)),
    group(text.offer,
      line('price', { inputmode: 'decimal' }),
      line('list_price', { inputmode: 'decimal', required: false }),
      line('currency', { readonly: published }, published && text.fixed),
      line('stock', { ...count, readonly: published }, published && text.stock),
      line('limit', count)),
    group(text.when, time('starts_at'), time('ends_at'), time('draw_at', { required: false, hint: text.draw })),
    group(text.checkout,
      field(fieldNames.checkout, select('checkout', checkoutNames, sale.checkout)),
      field(`${fieldNames.hold_seconds} (${text.seconds})`, input('hold_seconds', count)),
      field(`${fieldNames.pay_seconds} (${text.seconds})`, input('pay_seconds', count))),
    group(text.fairness,
      field(text.claim, h('input', { name: 'claim', value: sale.eligibility?.claim }), text.claimHint),
      field(text.values, area('values', sale.eligibility?.values.join('\n')), text.valuesHint),
      choice(h('input', { type: 'checkbox', name: 'challenge', checked: sale.challenge }), fieldNames.challenge, text.challenge)),
  ];
}

/**
 * @param {Record<string, string>} values
 * @returns {SaleInput}
 */
export function saleInput(values) {
  const rule = { claim: values.claim.trim(), values: lines(values.values) };
  return {
    sku: values.sku.trim(),
    title: values.title.trim(),
    description: values.description,
    image_url: values.image_url.trim(),
    attributes: lines(values.attributes).map(attribute),
    price: values.price.trim(),
    list_price: values.list_price.trim() || null,
    currency: values.currency.trim(),
    stock: Number(values.stock),
    limit: Number(values.limit),
    starts_at: values.starts_at,
    ends_at: values.ends_at,
    draw_at: values.draw_at || null,
    checkout: values.checkout === 'auto' ? 'auto' : 'confirm',
    hold_seconds: Number(values.hold_seconds),
    pay_seconds: Number(values.pay_seconds),
    // Half a rule is sent as it is and refused, since dropping it would admit everyone.
    eligibility: rule.claim || rule.values.length ? rule : null,
    challenge: 'challenge' in values,
  };
}

/** @param {string} content */
const lines = (content) => content.split('\n').map((line) => line.trim()).filter(Boolean);

/** @param {string} line */
function attribute(line) {
  const colon = line.search(/[:：]/);
  if (colon < 0) throw new Refusal(`${text.noColon} ${line}`);
  return { name: line.slice(0, colon).trim(), value: line.slice(colon + 1).trim() };
}
