// Creating and editing a sale.

import { fill, h } from '/assets/shared/dom.js';
import { Problem } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { createSale, editSale, getSale, listActions } from '../api.js';
import { go, saleAddress } from '../navigation.js';
import { kindName } from '../parts/action-table.js';
import { form, valuesOf } from '../parts/form.js';
import { heading, linkButton } from '../parts/page.js';
import { toast } from '../parts/toast.js';
import { now, offsetsOf, shop, showExactTime, withShopTimes } from '../shop.js';
import { words } from '../words.js';
import { saleFields, saleInput } from './sale-form.js';

/** @import { AdminSale, SaleInput, View } from '../types.js' */

const text = translated(
  {
    create: 'Save as a draft', created: 'The draft is saved.', save: 'Save', saved: 'Saved.', cancel: 'Cancel', edit: 'Edit sale',
    stale: 'Not saved: the sale was changed while you were editing it.',
    merged: 'The form now shows the sale as it is, with your own changes on top. Check it and save again.',
  },
  {
    create: '保存为草稿', created: '草稿已保存。', save: '保存', saved: '已保存。', cancel: '取消', edit: '编辑活动',
    stale: '未保存：在您编辑期间，活动已被修改。',
    merged: '表单已更新为活动的最新内容，并保留了您的改动。请核对后再次保存。',
  },
);

/** @type {View} */
export async function newSaleView() {
  /** @param {Record<string, string>} values */
  const send = async (values) => {
    const sale = await createSale(saleInput(values));
    toast(text.created);
    go(saleAddress(sale.id));
  };
  const defaults = { currency: shop.currency, limit: 1, hold_seconds: 300, pay_seconds: 900 };
  return [heading(words.newSale), form({ submit: text.create, send, beside: linkButton(text.cancel, '#/') }, saleFields(defaults, false))];
}

/** @type {View} */
export async function editSaleView({ id }) {
  const sale = await getSale(id);
  const editor = h('div', { class: 'stack' });
  edit(editor, sale, {});
  return [heading(text.edit, sale.title), editor];
}

/**
 * @param {HTMLElement} editor
 * @param {AdminSale} sale
 * @param {SaleInput} carried Changes from a try that was stale.
 */
function edit(editor, sale, carried) {
  const beganMs = now();
  const published = sale.state !== 'draft';
  const unedited = saleInput(valuesOf(h('form', {}, saleFields(sale, published))));

  /** @param {Record<string, string>} values */
  const send = async (values) => {
    // Only what the operator touched is sent, so that no field is rounded by its trip through the form.
    const changes = difference(unedited, saleInput(values));
    try {
      await editSale(sale.id, { ...changes, version: sale.version });
    } catch (error) {
      const current = error instanceof Problem && error.code === 'conflict' ? await getSale(sale.id) : sale;
      if (current.version === sale.version) throw error;
      const notice = await staleNotice(sale.id, beganMs);
      edit(editor, current, withOffsets(changes));
      editor.prepend(notice);
      notice.focus();
      return;
    }
    toast(text.saved);
    go(saleAddress(sale.id));
  };
  const frozen = published && { sku: sale.sku, currency: sale.currency, stock: sale.stock };
  const beside = linkButton(text.cancel, saleAddress(sale.id));
  fill(editor, form({ submit: text.save, send, beside }, saleFields({ ...sale, ...carried, ...frozen }, published)));
}

/**
 * @param {SaleInput} before
 * @param {SaleInput} after
 * @returns {SaleInput}
 */
function difference(before, after) {
  const old = new Map(Object.entries(before));
  return Object.fromEntries(Object.entries(after).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(old.get(name))));
}

/**
 * Turns typed times into instants, which is what a form is filled from.
 * @param {SaleInput} changes
 */
function withOffsets(changes) {
  const exact = { ...changes };
  for (const name of /** @type {const} */ (['starts_at', 'ends_at', 'draw_at'])) {
    const typed = exact[name];
    if (typed && !/[+-]\d\d:\d\d$/.test(typed)) exact[name] = typed + offsetsOf(typed)[0];
  }
  return exact;
}

/**
 * Says who changed what since the edit began.
 * @param {string} subject
 * @param {number} beganMs
 */
async function staleNotice(subject, beganMs) {
  const { items } = await listActions({ subject, limit: 10 });
  const since = items.filter(({ at }, n) => n === 0 || Date.parse(at) >= beganMs);
  return h('div', { id: 'stale-edit', class: 'notice warn stack', role: 'alert', tabindex: -1 },
    h('strong', {}, text.stale),
    h('ul', {}, since.map(({ at, actor, kind, detail }) => h('li', {}, `${showExactTime(at)} · ${actor} · ${kindName(kind)} · ${withShopTimes(detail)}`))),
    h('p', {}, text.merged));
}
