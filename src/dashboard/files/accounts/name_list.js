// A list of users or of teams, with a search by name.
import { updateAddress } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { table } from '../parts/controls.js';
import { field, input, verbatim } from '../parts/form.js';
import { pagedPart } from '../parts/paging.js';

/** @import { Child } from '../lib/dom.js' */

const typingPause = 250;

/**
 * @template Item
 * @param {PageContext} context
 * @param {object} list
 * @param {'users' | 'teams'} list.route
 * @param {string} list.label Of the search box.
 * @param {string[]} list.headings
 * @param {(item: Item) => Child[]} list.row
 * @param {(text: string) => Child} list.empty Gets what was searched for.
 */
export function nameList({ query, signal }, { route, label, headings, row, empty }) {
  const search = input('q', { ...verbatim, type: 'search', placeholder: label, value: query.q });
  const text = () => search.value.trim();
  const list = pagedPart(signal, {
    async fetch(place, fetching) {
      const page = await call('GET', route, { query: { ...place, q: text() }, signal: fetching });
      return [page[route], page.next_cursor];
    },
    draw: (/** @type {Item[]} */ items) => h('div', { class: 'card' }, table(headings, items.map(row))),
    empty: () => empty(text()),
  });

  let timer = 0;
  signal.addEventListener('abort', () => clearTimeout(timer));
  function oninput() {
    updateAddress({ q: text() });
    clearTimeout(timer);
    timer = setTimeout(list.restart, typingPause);
  }
  return [h('div', { class: 'filters', role: 'search', oninput }, icon('search'), field(label, search)), list.element];
}
