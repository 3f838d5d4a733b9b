// Importing a file of links, and exporting one.
import { ApiError, call, send } from '../lib/api.js';
import { fill, h, saveFile } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, card, figureRow, pageHeading, submitButton, table } from '../parts/controls.js';
import { loadingState, toast } from '../parts/feedback.js';
import { checkbox, field, form, input, select, verbatim } from '../parts/form.js';

/** @import { Values } from '../parts/form.js' */

const rowsAtOnce = 200;
const linksPerCall = 10_000;

/**
 * A table that grows on request, since a file can have 100,000 bad rows.
 * @param {string} title
 * @param {string[]} headings
 * @param {(string | number)[][]} rows
 */
function longTable(title, headings, rows) {
  const body = h('div', { class: 'part log' });
  /** @param {number} count */
  function draw(count) {
    const more = h(
      'div',
      { class: 'actions' },
      button(t('Show more'), () => draw(count * 4)),
    );
    fill(body, table(headings, rows.slice(0, count)), rows.length > count && more);
  }
  draw(rowsAtOnce);
  return rows.length > 0 && card(title, body);
}

/** @param {ImportReport} report */
function importOutcome(report) {
  const made = report.links.flatMap(({ line, short_url, url }) => (short_url ? [[line, short_url, url]] : []));
  return [
    report.dry_run && h('p', { class: 'notice' }, t('This was a trial. Nothing has been stored.')),
    figureRow([
      [t('Added'), formatNumber(report.created)],
      [t('Already there'), formatNumber(report.unchanged)],
      [t('Overwritten'), formatNumber(report.overwritten)],
      [t('Refused'), formatNumber(report.refused)],
    ]),
    report.notes.map((note) => h('p', { class: 'notice' }, note)),
    longTable(
      t('Refused rows'),
      [t('Line'), t('Reason')],
      report.problems.map(({ line, detail }) => [line, detail]),
    ),
    longTable(t('Rows that were given a code'), [t('Line'), t('Short link'), t('Destination')], made),
  ].flat();
}

/** What settles a file that the server cannot read for certain. A refusal unfolds the input that it names. */
function readingOptions() {
  /** @type {[string, string]} */
  const recognise = ['', t('Recognise')];
  const format = select('format', [recognise, ['csv', 'CSV'], ['jsonl', 'JSON Lines'], ['urls', t('One URL a line')]]);
  const separator = select('separator', [recognise, ['comma', ','], ['semicolon', ';'], ['tab', 'Tab'], ['bar', '|']]);
  const order = select('date_order', [recognise, ['dmy', '31/12/2024'], ['mdy', '12/31/2024'], ['ymd', '2024/12/31']]);
  return h(
    'div',
    { class: 'fields options' },
    field(t('Format'), format),
    field(t('Separator'), separator),
    field(t('Date order'), order),
    field(t('Encoding'), input('encoding', { ...verbatim, placeholder: 'windows-1252' })),
    field(t('Time zone'), input('timezone', { ...verbatim, placeholder: '+08:00' })),
    field(t('Columns'), input('columns', { ...verbatim, placeholder: 'url=Target,code=Name' })),
    field(t('Only this domain'), input('domain', { ...verbatim, placeholder: 's.example' })),
  );
}

function importSection() {
  const file = input('file', { type: 'file', required: true });
  const outcome = h('div', { class: 'part', hidden: true, 'aria-live': 'polite' });

  /** @param {Values} values */
  async function submit({ text, checked }) {
    const names = ['format', 'separator', 'date_order', 'encoding', 'timezone', 'columns', 'domain'];
    const query = Object.fromEntries([
      ...names.map((name) => [name, text(name)]),
      ...['dry_run', 'overwrite'].map((name) => [name, checked(name) ? 'true' : '']),
    ]);
    outcome.hidden = false;
    fill(outcome, loadingState(t('Importing…')));
    try {
      const body = new Blob([...(file.files ?? [])], { type: 'text/csv' });
      fill(outcome, importOutcome(await call('POST', 'import', { query, body })));
    } catch (error) {
      outcome.hidden = true;
      const isTooLarge = error instanceof ApiError && error.status === 413;
      throw isTooLarge
        ? new Error(`${t('This file is too large. Import it with shortlinkctl.')} (${error.message})`)
        : error;
    }
  }

  const inputs = form(
    submit,
    field(t('File'), file, t('CSV from another shortener or a spreadsheet, JSON Lines, or one URL a line.')),
    checkbox(t('Only try it, and store nothing'), 'dry_run', false),
    checkbox(t('Overwrite links that have the same code'), 'overwrite', false),
    h('details', {}, h('summary', {}, t('How to read the file')), readingOptions()),
    h('div', { class: 'actions' }, submitButton(t('Import'))),
  );
  return [card(t('Import'), inputs), outcome];
}

/** @param {AbortSignal} signal */
function exportSection(signal) {
  const progress = h('span', { class: 'soft', role: 'status' });

  /** @param {Values} values */
  async function submit({ text }) {
    const format = text('type') === 'jsonl' ? 'jsonl' : 'csv';
    const query = { format, bom: text('type') === 'excel' ? 'true' : '', tag: text('tag'), campaign: text('campaign') };
    const pages = [];
    let cursor = '';
    try {
      do {
        fill(progress, t('Fetching part {number}…', { number: pages.length + 1 }));
        const response = await send('GET', 'export', { query: { ...query, limit: linksPerCall, cursor }, signal });
        pages.push(await response.blob());
        cursor = response.headers.get('X-Next-Cursor') ?? '';
      } while (cursor);
    } finally {
      fill(progress);
    }
    saveFile(new Blob(pages, { type: pages[0].type }), `links-${new Date().toISOString().slice(0, 10)}.${format}`);
    toast(t('Exported'));
  }

  const type = select('type', [
    ['csv', 'CSV'],
    ['excel', t('CSV for Excel')],
    ['jsonl', 'JSON Lines'],
  ]);
  const filter = { placeholder: t('Any') };
  return card(
    t('Export'),
    form(
      submit,
      h(
        'div',
        { class: 'fields' },
        field(t('Format'), type),
        field(t('Tag'), input('tag', filter)),
        field(t('Campaign'), input('campaign', filter)),
      ),
      h('div', { class: 'actions' }, submitButton(t('Export')), progress),
    ),
  );
}

/** @param {PageContext} context */
export function transferPage({ signal }) {
  return [pageHeading(t('Import and export')), ...importSection(), exportSection(signal)];
}
