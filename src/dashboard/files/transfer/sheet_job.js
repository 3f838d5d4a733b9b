// Sends a sheet through the API part by part, and shows how far it has got. It goes on while other pages are shown.
import { currentAddress } from '../lib/address.js';
import { fill, h, saveFile } from '../lib/dom.js';
import { recall, remember } from '../lib/drafts.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button } from '../parts/controls.js';
import { keepingFocus } from '../parts/feedback.js';
import { sendFile } from './chosen_file.js';

/**
 * @typedef {object} Job
 * @property {'running' | 'stopped' | 'done'} state
 * @property {SheetPart} sheet With the results of all parts so far.
 * @property {File} [filled] The sheet with its new columns.
 */

/** @typedef {'shorten' | 'clicks'} Task */

/**
 * Each call carries the whole file, so there are few of them.
 * @param {number} rows
 */
const rowsPerCall = (rows) => Math.min(Math.max(Math.ceil(rows / 10), 500), 5000);

/** @param {Task} task */
const keyOf = (task) => `sheet job ${task} ${currentAddress().query.namespace ?? ''}`;

const announce = () => dispatchEvent(new Event('sheetprogress'));

/**
 * @param {Task} task
 * @param {import('../lib/address.js').Query} query
 * @param {File} file
 * @param {{ offset?: number, limit: number }} range
 * @returns {Promise<SheetPart>}
 */
export async function sendSheetPart(task, query, file, { offset = 0, limit }) {
  const response = await sendFile(`sheets/${task}`, { ...query, offset, limit: String(limit) }, file);
  return response.json();
}

/**
 * @param {Task} task
 * @param {import('../lib/address.js').Query} settings
 * @param {File} file
 */
export async function runSheetJob(task, settings, file) {
  // The user may go to another domain meanwhile.
  const query = { namespace: currentAddress().query.namespace, ...settings };
  const key = keyOf(task);
  remember(key);
  announce();
  /** @type {Job} */
  const job = { state: 'running', sheet: await sendSheetPart(task, query, file, { limit: 0 }) };
  const { rows, results } = job.sheet;
  if (rows === 0) {
    throw new Error(t('This sheet has no rows below its headings.'));
  }
  remember(key, job, true);
  // Signing out, and starting anew, both drop the job.
  const isWanted = () => job.state === 'running' && recall(key) === job;
  try {
    /** @type {number | null} */
    let offset = 0;
    while (offset !== null && isWanted()) {
      announce();
      const part = await sendSheetPart(task, query, file, { offset, limit: rowsPerCall(rows) });
      results.push(...part.results);
      offset = part.next_offset;
    }
    if (isWanted()) {
      announce();
      const filled = await (await sendFile(`sheets/${task}`, query, file)).blob();
      const name = file.name.replace(/(-links|-clicks)?(\.\w+)?$/, task === 'shorten' ? '-links$2' : '-clicks$2');
      job.filled = new File([filled], name, { type: filled.type });
    }
  } finally {
    job.state = job.filled ? 'done' : 'stopped';
    announce();
  }
}

/**
 * @param {Task} task
 * @param {AbortSignal} signal
 * @param {(sheet: SheetPart) => import('../lib/dom.js').Leaf[]} drawResults
 */
export function sheetJobPart(task, signal, drawResults) {
  const element = h('div', { class: 'part' });
  const bar = h('progress', { 'aria-label': t('Progress') });
  const status = h('span', { role: 'status' });
  const stop = button(t('Stop'), () => {
    recall(keyOf(task)).state = 'stopped';
    draw();
  });
  const progress = h('div', { class: 'card job' }, status, bar, stop);

  /** @param {Job} job */
  function content({ state, sheet, filled }) {
    const counts = { done: formatNumber(sheet.results.length), count: formatNumber(sheet.rows) };
    if (state === 'running') {
      Object.assign(bar, { max: sheet.rows, value: sheet.results.length });
      fill(status, sheet.results.length < sheet.rows ? t('{done} of {count} rows', counts) : t('Writing the file…'));
      return progress;
    }
    if (!filled) {
      const text = t('Stopped after {done} of {count} rows. Start it again to finish. No row gets a second link.', counts);
      return h('p', { class: 'notice', role: 'status' }, text);
    }
    fill(status, t('{name} is ready.', { name: filled.name }));
    const save = button(t('Save the sheet'), () => saveFile(filled, filled.name), { icon: 'download', kind: 'primary' });
    return [
      h('div', { class: 'card job' }, status, save),
      sheet.note && h('p', { class: 'notice' }, sheet.note),
      ...drawResults(sheet),
    ];
  }

  function draw() {
    const job = recall(keyOf(task));
    const next = job && content(job);
    if (next !== element.firstChild) {
      keepingFocus(element, () => fill(element, next));
      element.firstElementChild?.scrollIntoView({ block: 'nearest' });
    }
  }

  addEventListener('sheetprogress', draw, { signal });
  draw();
  return element;
}
