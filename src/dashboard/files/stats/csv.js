// Figures as a file for a spreadsheet.
import { send } from '../lib/api.js';
import { saveFile } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button } from '../parts/controls.js';
import { attempt } from '../parts/feedback.js';

/**
 * Excel reads UTF-8 only after a byte-order mark.
 * @param {string} name
 * @param {BlobPart} text
 */
const saveCsv = (name, text) => saveFile(new Blob(['\uFEFF', text], { type: 'text/csv' }), `${name}.csv`);

/**
 * Visitors choose channels, so no text may become a formula, not even where cells end at a semicolon.
 * @param {string | number} value
 */
function cell(value) {
  const text = String(value).replace(/(^|;)(?=[\s"]*[=+\-@])/g, "$1'");
  return /[",;\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * @param {string} name
 * @param {() => Promise<(string | number)[][]>} rows
 */
export const tableCsvButton = (name, rows) =>
  csvButton(name, async () => (await rows()).map((row) => `${row.map(cell).join(',')}\r\n`).join(''));

/**
 * The whole report, as the API writes it.
 * @param {string} route
 * @param {Stats} stats
 * @param {import('../lib/address.js').Query} [more]
 */
export function reportCsvButton(route, { from, to, timezone, interval }, more) {
  const query = { from, to, timezone, interval, limit: 1000, format: 'csv', ...more };
  return csvButton('stats', async () => (await send('GET', route, { query })).blob());
}

/**
 * @param {string} name
 * @param {() => Promise<BlobPart>} content
 */
function csvButton(name, content) {
  return button(t('Save as CSV'), () => attempt(async () => saveCsv(name, await content())), { icon: 'download' });
}
