// A time typed in the shop's zone.

import { fill, h } from '/assets/shared/dom.js';
import { translated } from '/assets/shared/i18n.js';
import { offsetAt, offsetsOf, shop, wallClock } from '../shop.js';
import { field } from './form.js';

const text = translated(
  { twice: 'The clocks show this time twice. Which one?', readings: ['The first time', 'The second time'] },
  { twice: '该时刻因夏令时出现两次，请选择', readings: ['第一次', '第二次'] },
);

/**
 * The form's value is what was typed, for the server to read in the shop's zone. Only for a time that
 * the clocks show twice does it carry an offset, which the operator must choose.
 * @param {string} label
 * @param {string} name
 * @param {number} ms NaN for none.
 * @param {{required?: boolean, hint?: string}} [options]
 */
export function timeField(label, name, ms, { required = true, hint } = {}) {
  const wall = Number.isNaN(ms) ? '' : wallClock(ms).replace(/:00$/, '');
  const hasSeconds = wall.length > 'yyyy-mm-ddThh:mm'.length;
  const typed = h('input', { type: 'datetime-local', id: name, value: wall, required, step: hasSeconds && 1, max: '9998-12-31T23:59' });
  const value = h('input', { type: 'hidden', name });
  const reading = h('select', { 'aria-label': text.twice, required: true });

  const store = () => {
    value.value = typed.value + reading.value;
  };
  /** @param {string} [chosen] */
  const offerReadings = (chosen) => {
    const offsets = typed.value && typed.validity.valid ? offsetsOf(typed.value) : [];
    reading.hidden = reading.disabled = offsets.length < 2;
    fill(reading, h('option', { value: '' }, text.twice), !reading.hidden && offsets.map((offset, n) =>
      h('option', { value: offset, selected: offset === chosen }, `${text.readings[n]} (UTC${offset})`)));
    store();
  };
  typed.addEventListener('input', () => offerReadings());
  reading.addEventListener('change', store);
  offerReadings(wall && offsetAt(ms));
  return field(`${label} (${shop.zone})`, [typed, reading, value], hint);
}
