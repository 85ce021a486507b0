// The filter by a first and a last day, both included.

import { h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { endOf, startOf } from '../shop.js';
import { field } from './form.js';

/** @import { Visit } from '../types.js' */

const text = translated({ from: 'First day', to: 'Last day' }, { from: '起始日期', to: '截止日期' });

/** @param {Visit['query']} query */
export function dayFields(query) {
  return /** @type {const} */ (['from', 'to']).map((name) =>
    field(text[name], h('input', { type: 'date', name, value: query[name], min: '1971-01-01', max: '9997-12-31' })));
}

/**
 * The instants at which the days begin and end in the shop's zone.
 * @param {Visit['query']} query
 */
export const daySpan = ({ from, to }) => ({ from: from && startOf(from), to: to && endOf(to) });
