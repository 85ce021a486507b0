// The demo's button, which has the server send simulated shoppers to this sale.

/** @import { Buyer } from './buyer.js' */

import { h } from '/assets/shared/dom.js';
import { formatCount } from '/assets/shared/format.js';
import { request } from '/assets/shared/http.js';
import { t } from '../messages.js';
import { button, explain } from './frame.js';
import { phaseOf } from './goods.js';

/** @typedef {{shoppers: number, won: number, waiting: number, lost: number, failed: number}} Tally */

/**
 * It does not go through view.act, so that the shopper can race the crowd.
 * @param {Buyer} buyer
 */
export function crowdCard(buyer) {
  const { view } = buyer;
  let running = false;
  let report = '';

  const send = async () => {
    running = true;
    report = t.crowdRunning;
    view.redraw();
    const problem = await view.attempt(async () => {
      /** @type {Tally} */
      const tally = await request('POST', '/demo/crowd', { json: { sale_id: buyer.sale.id }, signal: view.signal });
      report = t.crowdDone(formatCount(tally.shoppers), formatCount(tally.won), formatCount(tally.waiting), formatCount(tally.lost));
      if (tally.failed) report += ` ${t.crowdFailed(formatCount(tally.failed))}`;
    });
    if (problem) report = explain(problem);
    running = false;
    view.redraw();
  };

  return () => h('section', { id: 'demo', class: 'demo' },
    h('p', { role: 'status' }, h('span', { class: 'badge info' }, t.demo), ' ', report || t.crowdText),
    button('crowd', t.sendCrowd, send, { off: running || !['open', 'draw', 'sold_out'].includes(phaseOf(buyer.sale)) }));
}
