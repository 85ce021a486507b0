// The address book, on its own page and as the choice in the checkout.

/** @import { Address } from '/assets/shared/types.js' */
/** @import { View } from '../view.js' */

import { h } from '/assets/shared/dom.js';
import { allPages, path } from '/assets/shared/http.js';
import { ifMissing } from '../api.js';
import { t } from '../messages.js';
import { button, problemNotice } from './frame.js';

/** @param {View} view */
export async function addressesPage(view) {
  const book = new AddressBook(view, { choosing: false });
  await book.load();
  const saleId = new URLSearchParams(location.search).get('sale');
  view.show(t.addresses, () => h('div', { class: 'column' },
    h('h1', {}, t.addresses),
    h('section', { class: 'card stack' }, book.draw()),
    problemNotice(view.problem),
    saleId && h('a', { id: 'back', class: 'button', href: path`/sales/${saleId}` }, t.backToSale)));
}

/** @param {Address} address */
export function addressText({ recipient, phone, address, default: isDefault }) {
  return h('span', { class: 'address' },
    h('span', {}, h('strong', {}, recipient), ' ', h('span', { class: 'muted' }, phone), ' ', isDefault && h('span', { class: 'badge' }, t.default)),
    h('span', { class: 'prose' }, address));
}

export class AddressBook {
  /** @type {Address[]} */
  #addresses = [];
  #chosenId = '';
  /**
   * The id of the address in the form, '' for a new one, or undefined while there is no form.
   * @type {string | undefined}
   */
  #editing;

  /**
   * @param {View} view
   * @param {{choosing: boolean}} options
   */
  constructor(view, { choosing }) {
    this.view = view;
    this.choosing = choosing;
  }

  async load() {
    this.#addresses = await allPages(this.view.api.addresses);
    if (this.#addresses.length === 0) this.#editing = '';
  }

  /** The address to send to. What is typed into an open form is meant, so that is saved first. */
  async choice() {
    const form = document.querySelector('form.address-form');
    if (form instanceof HTMLFormElement) {
      if (!form.reportValidity()) return undefined;
      await this.#save(form);
    }
    return this.#chosen();
  }

  draw() {
    const rows = this.#addresses.map((address) => (address.id === this.#editing ? this.#form(address) : this.#row(address)));
    return [...rows, this.#editing === '' ? this.#form() : button('add-address', t.addAddress, () => this.#edit(''))];
  }

  #chosen() {
    return this.#addresses.find(({ id }) => id === this.#chosenId) ?? this.#addresses.find((address) => address.default);
  }

  /** @param {Address} address */
  #row(address) {
    const { id } = address;
    const change = () => (this.#chosenId = id);
    const remove = async () => {
      // Missing means that a first try worked and its reply was lost.
      await this.view.api.deleteAddress(id).catch(ifMissing);
      await this.load();
    };
    return h('div', { id: `address-${id}`, class: 'address-row' },
      this.choosing
        ? h('label', {}, h('input', { type: 'radio', name: 'address', checked: address === this.#chosen(), on: { change } }), addressText(address))
        : addressText(address),
      button(`edit-${id}`, t.edit, () => this.#edit(id), { kind: 'quiet' }),
      !this.choosing && button(`delete-${id}`, t.delete, () => this.view.act(remove), { kind: 'quiet' }));
  }

  /** @param {string | undefined} id */
  #edit(id) {
    this.#editing = id;
    this.view.redraw();
    document.getElementById(id === undefined ? 'add-address' : 'recipient')?.focus();
  }

  /** @param {Address} [address] */
  #form(address) {
    /** @param {SubmitEvent} event */
    const submit = (event) => {
      event.preventDefault();
      const form = event.target;
      if (form instanceof HTMLFormElement) this.view.act(() => this.#save(form));
    };
    /** @type {(label: string, control: HTMLElement) => HTMLElement} */
    const field = (label, control) => h('label', { class: 'field' }, h('span', {}, label), control);
    const first = this.#addresses.length === 0;
    return h('form', { id: `form-${address?.id ?? 'new'}`, class: 'address-form', on: { submit } },
      field(t.recipient, h('input', { id: 'recipient', name: 'recipient', autocomplete: 'name', required: true, value: address?.recipient })),
      field(t.phone, h('input', { id: 'phone', name: 'phone', type: 'tel', autocomplete: 'tel', required: true, value: address?.phone })),
      field(t.address, h('textarea', { id: 'street', name: 'address', autocomplete: 'street-address', required: true, rows: 2 }, address?.address)),
      !first && h('label', { class: 'tick' }, h('input', { type: 'checkbox', name: 'default', checked: address?.default }), t.makeDefault),
      // In a first checkout, the confirm button saves the address, so one button is enough.
      !(first && this.choosing) && h('div', { class: 'actions' },
        h('button', { id: 'save-address', class: 'button primary' }, t.save),
        !first && button('close-form', t.cancel, () => this.#edit(undefined), { kind: 'quiet' })));
  }

  /** @param {HTMLFormElement} form */
  async #save(form) {
    const data = new FormData(form);
    /** @param {string} name */
    const text = (name) => String(data.get(name)).trim();
    const fields = { recipient: text('recipient'), phone: text('phone'), address: text('address'), default: data.has('default') };
    const id = this.#editing;
    const saved = await (id ? this.view.api.replaceAddress(id, fields) : this.view.api.addAddress(fields));
    this.#chosenId = saved.id;
    await this.load();
    this.#edit(undefined);
  }
}
