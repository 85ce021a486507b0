// A list that grows a page at a time.

/** @import { Page } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */

import { t } from '../messages.js';
import { button } from './frame.js';

/** @template Item */
export class List {
  /** @type {Item[]} */
  items = [];
  #pages = 1;
  #hasMore = false;

  /**
   * @param {View} view
   * @param {(cursor: string) => Promise<Page<Item>>} readPage
   */
  constructor(view, readPage) {
    this.view = view;
    this.readPage = readPage;
  }

  /** Reads again all that is shown. */
  async load() {
    const items = [];
    let cursor = '';
    for (let read = 0; read < this.#pages && (read === 0 || cursor); read++) {
      const page = await this.readPage(cursor);
      items.push(...page.items);
      cursor = page.next_cursor ?? '';
    }
    this.items = items;
    this.#hasMore = cursor !== '';
  }

  moreButton() {
    const more = () => {
      this.#pages++;
      return this.load();
    };
    return this.#hasMore && button('more', t.showMore, () => this.view.act(more), { off: this.view.busy });
  }
}
