// What became of a file's rows.
import { fill, h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, card, table } from '../parts/controls.js';
import { keepingFocus } from '../parts/feedback.js';

/** @import { Child } from '../lib/dom.js' */

const rowsAtFirst = 50;

/**
 * A table that grows on request, since a file can have 100,000 rows. Nothing if there are none.
 * @template Item
 * @param {string} title
 * @param {string[]} headings
 * @param {Item[]} items
 * @param {(item: Item) => Child[]} cells
 */
export function longTable(title, headings, items, cells) {
  const body = h('div', { class: 'part log' });
  /** @param {number} most */
  function draw(most) {
    const counts = { shown: formatNumber(most), count: formatNumber(items.length) };
    const more = h(
      'div',
      { class: 'actions' },
      button(t('Show more'), () => keepingFocus(body, () => draw(most * 4))),
      h('span', { class: 'soft' }, t('The first {shown} of {count} rows are shown.', counts)),
    );
    fill(body, table(headings, items.slice(0, most).map(cells)), items.length > most && more);
  }
  draw(rowsAtFirst);
  return items.length > 0 && card(title, body);
}
