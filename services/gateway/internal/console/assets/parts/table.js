// Tables. On a phone each row becomes a block, with the column's name beside each value.

import { fill, h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { button } from './page.js';

/** @import { Child } from '/assets/shared/dom.js' */
/** @import { Page } from '/assets/shared/types.js' */

/**
 * @template Item
 * @typedef {{name: string, cell: (item: Item) => Child, kind?: 'number' | 'short'}} Column
 */

const text = translated({ more: 'Show more' }, { more: '显示更多' });
const rowsAtOnce = 200;

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {string} [whenEmpty]
 */
export function table(columns, items, whenEmpty) {
  if (items.length === 0) return h('p', { class: 'empty' }, whenEmpty);
  return h('div', { class: 'table' }, h('table', {},
    h('thead', {}, h('tr', {}, columns.map(({ name, kind }) => h('th', { scope: 'col', class: kind }, name)))),
    h('tbody', {}, rows(columns, items))));
}

/**
 * A table that follows a list's cursor on request.
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {(cursor: string) => Promise<Page<Item>>} read
 * @param {string} [whenEmpty]
 */
export async function pagedTable(columns, read, whenEmpty) {
  return growing(columns, await read(''), read, whenEmpty);
}

/**
 * A table of items that are all at hand, but may be too many to lay out at once.
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 * @param {string} [whenEmpty]
 */
export function longTable(columns, items, whenEmpty) {
  /** @param {string} cursor */
  const slice = (cursor) => {
    const end = Number(cursor) + rowsAtOnce;
    return { items: items.slice(Number(cursor), end), next_cursor: end < items.length ? String(end) : '' };
  };
  return growing(columns, slice('0'), slice, whenEmpty);
}

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Page<Item>} first
 * @param {(cursor: string) => Page<Item> | Promise<Page<Item>>} read
 * @param {string} [whenEmpty]
 */
function growing(columns, first, read, whenEmpty) {
  let cursor = first.next_cursor;
  const element = h('div', { class: 'stack' });
  const more = h('p', {}, button(text.more, async () => {
    const page = await read(cursor ?? '');
    element.querySelector('tbody')?.append(...rows(columns, page.items));
    cursor = page.next_cursor;
    if (!cursor) more.remove();
  }));
  fill(element, table(columns, first.items, whenEmpty), Boolean(cursor) && more);
  return element;
}

/**
 * @template Item
 * @param {Column<Item>[]} columns
 * @param {Item[]} items
 */
function rows(columns, items) {
  return items.map((item) =>
    h('tr', {}, columns.map(({ name, cell, kind }) => h('td', { class: kind, 'data-name': name }, h('div', {}, cell(item))))));
}
