// A table of counts, whose names and totals stay in view while it scrolls.
import { h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';

/** @typedef {{ name: string, href?: string, counts: number[] }} MatrixRow */

/** @param {number[]} counts */
export const sum = (counts) => counts.reduce((total, count) => total + count, 0);

/** @param {MatrixRow} row */
function rowElement({ name, href, counts }) {
  return h(
    'tr',
    {},
    h('th', { scope: 'row' }, h(href ? 'a' : 'span', { href, title: name }, name)),
    counts.map((count) => h('td', {}, count ? formatNumber(count) : '–')),
    h('td', {}, formatNumber(sum(counts))),
  );
}

/**
 * @param {string[]} columns
 * @param {MatrixRow[]} rows
 * @param {string} [totalName] For the last row.
 */
export function matrix(columns, rows, totalName = t('Total')) {
  const headings = [t('Campaign'), ...columns, t('Total')];
  const head = headings.map((title) => h('th', { scope: 'col' }, h('span', { title }, title)));
  const totals = columns.map((_, column) => sum(rows.map(({ counts }) => counts[column])));
  const table = h(
    'table',
    {},
    h('thead', {}, h('tr', {}, head)),
    h('tbody', {}, rows.map(rowElement)),
    rows.length > 1 && h('tfoot', {}, rowElement({ name: totalName, counts: totals })),
  );
  return h('div', { 'class': 'matrix', 'tabindex': 0, 'role': 'group', 'aria-label': t('Clicks') }, table);
}
