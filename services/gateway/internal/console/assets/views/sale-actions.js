// What an operator can do with a sale.

import { h } from '/assets/shared/dom.js';
import { formatCount, formatMoney } from '/assets/shared/format.js';
import { withQuery } from '/assets/shared/http.js';
import { translated } from '/assets/shared/i18n.js';
import { copySale, deleteSale, editSale, extendDeadlines, getSale, switchSale } from '../api.js';
import { go, saleAddress } from '../navigation.js';
import { Refusal } from '../parts/failure.js';
import { ask, field } from '../parts/form.js';
import { button, facts, linkButton } from '../parts/page.js';
import { timeField } from '../parts/time-input.js';
import { toast } from '../parts/toast.js';
import { addDays, dayOf, minuteMs, now, offsetsOf, showTime, wallClock } from '../shop.js';
import { fieldNames, words } from '../words.js';
import { askForStockChange, stockWords } from './sale-stock.js';

/** @import { AdminSale } from '../types.js' */

const text = translated(
  {
    publish: 'Publish', pause: 'Pause', resume: 'Resume', end: 'End now', copy: 'Copy', delete: 'Delete',
    price: 'Correct price', extend: 'Extend deadlines', until: 'New deadline',
    publishing: 'Shoppers will see the sale, and it will open at its start. Its SKU and currency are then fixed.',
    ending: 'Nobody can enter any more, and those in the waitlist are told that it is sold out. Winners can still confirm and pay. To stop for a while, pause instead.',
    copying: 'The copy is a draft with the same goods and stock. Its end and its draw move along with its start.',
    deleting: 'The draft is gone for good.',
    pricing: 'Orders that exist keep their price. Shoppers who saw a lower one are asked to look again.',
    repriced: 'Someone else has just changed the price. Go back and look at it first.',
    extending: 'Every unpaid order of this sale gets at least until then to pay. No deadline moves back.',
    done: { publish: 'Published.', pause: 'Paused.', resume: 'Resumed.', end: 'Ended.' },
    copied: 'This is the copy.', deleted: 'The draft is deleted.', priced: 'The price is changed.', extended: 'Deadlines moved:',
  },
  {
    publish: '发布', pause: '暂停', resume: '恢复', end: '立即结束', copy: '复制', delete: '删除',
    price: '更正价格', extend: '延长付款期限', until: '新的截止时间',
    publishing: '发布后买家即可看到，活动到点自动开始。商品编码和币种将不能再修改。',
    ending: '结束后无法再抢购，候补中的买家会被告知已售罄。已抢中的买家仍可确认和付款。如只是暂时停止，请使用“暂停”。',
    copying: '副本是一份商品和库存相同的草稿，结束时间和抽签时间随开始时间顺延。',
    deleting: '草稿删除后无法恢复。',
    pricing: '已有订单保持原价。看到过更低价格的买家需要重新确认。',
    repriced: '其他人刚刚修改了价格，请返回查看后再操作。',
    extending: '本活动所有待付款订单的截止时间至少延至此时，不会提前。',
    done: { publish: '已发布。', pause: '已暂停。', resume: '已恢复。', end: '已结束。' },
    copied: '这是复制出的草稿。', deleted: '草稿已删除。', priced: '价格已更正。', extended: '已延长的订单数：',
  },
);

/**
 * The buttons that fit the sale's state.
 * @param {AdminSale} sale
 * @param {() => Promise<void>} refresh
 */
export function saleControls(sale, refresh) {
  /** @param {keyof typeof text.done} step */
  const take = async (step) => {
    await switchSale(sale.id, step);
    toast(text.done[step]);
    await refresh();
  };
  const publish = () => ask({ title: text.publish, submit: text.publish, send: () => take('publish') }, summary(sale), h('p', {}, text.publishing));
  const end = () => ask({ title: text.end, submit: text.end, send: () => take('end') }, h('p', {}, text.ending));
  // Pausing asks nothing: it is what an operator does in a hurry, and it is easily undone.
  const toggle = sale.state === 'paused' ? 'resume' : 'pause';

  const draft = sale.state === 'draft';
  const running = !draft && sale.state !== 'ended';
  const begun = !draft && sale.state !== 'scheduled';
  return [
    draft && button(text.publish, publish, { id: 'publish', class: 'button primary' }),
    running && button(text[toggle], () => take(toggle), { id: 'pause', class: 'button primary' }),
    running && button(stockWords.title, () => askForStockChange(sale.id, refresh), { id: 'change-stock' }),
    running && button(text.price, () => askForPrice(sale, refresh), { id: 'correct-price' }),
    begun && button(text.extend, () => askToExtend(sale), { id: 'extend' }),
    linkButton(words.edit, `${saleAddress(sale.id)}/edit`, { id: 'edit' }),
    button(text.copy, () => askToCopy(sale), { id: 'copy' }),
    begun && linkButton(words.orders, withQuery('#/orders', { sale_id: sale.id }), { id: 'orders' }),
    running && button(text.end, end, { id: 'end', class: 'button danger' }),
    draft && button(text.delete, () => askToDelete(sale), { id: 'delete', class: 'button danger' }),
  ];
}

/** @param {AdminSale} sale */
function summary(sale) {
  return facts([
    [fieldNames.price, formatMoney(sale.price, sale.currency)],
    [fieldNames.stock, formatCount(sale.stock)],
    [fieldNames.starts_at, showTime(sale.starts_at)],
    [fieldNames.ends_at, showTime(sale.ends_at)],
  ]);
}

/**
 * @param {AdminSale} sale
 * @param {() => Promise<void>} refresh
 */
function askForPrice(sale, refresh) {
  const price = h('input', { name: 'price', value: sale.price, inputmode: 'decimal', required: true });
  const send = async () => {
    // Pausing or restocking meanwhile is no reason to refuse a correction, but another price is.
    const current = await getSale(sale.id);
    if (current.price !== sale.price) throw new Refusal(text.repriced);
    await editSale(sale.id, { price: price.value.trim(), version: current.version });
    toast(text.priced);
    await refresh();
  };
  ask({ title: text.price, submit: text.price, send }, field(`${fieldNames.price} (${sale.currency})`, price), h('p', {}, text.pricing));
}

/** @param {AdminSale} sale */
function askToExtend(sale) {
  /** @param {Record<string, string>} values */
  const send = async ({ until }) => {
    const { extended } = await extendDeadlines(sale.id, until);
    toast(`${text.extended} ${formatCount(extended)}`);
  };
  const inAnHour = (Math.ceil(now() / minuteMs) + 60) * minuteMs;
  ask({ title: text.extend, submit: text.extend, send }, timeField(text.until, 'until', inAnHour), h('p', {}, text.extending));
}

/** @param {AdminSale} sale */
function askToCopy(sale) {
  /** @param {Record<string, string>} values */
  const send = async ({ starts_at }) => {
    const copy = await copySale(sale.id, starts_at);
    toast(text.copied);
    go(saleAddress(copy.id));
  };
  // It suggests the same time of day, on the first day that is after both the sale's and today.
  const startMs = Date.parse(sale.starts_at);
  const wall = addDays(dayOf(Math.max(startMs, now())), 1) + wallClock(startMs).slice(10, 16);
  const suggested = Date.parse(wall + offsetsOf(wall)[0]);
  ask({ title: text.copy, submit: text.copy, send }, timeField(fieldNames.starts_at, 'starts_at', suggested), h('p', {}, text.copying));
}

/** @param {AdminSale} sale */
function askToDelete(sale) {
  const send = async () => {
    await deleteSale(sale.id);
    toast(text.deleted);
    go('#/');
  };
  ask({ title: text.delete, submit: text.delete, send }, h('p', {}, text.deleting));
}
