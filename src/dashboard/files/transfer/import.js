// Importing a file of links.
import { currentAddress } from '../lib/address.js';
import { fill, h } from '../lib/dom.js';
import { recall, remember } from '../lib/drafts.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { card, figureRow, submitButton } from '../parts/controls.js';
import { describeProblem, loadingState } from '../parts/feedback.js';
import { checkbox, field, form, input, keepDraft, select, verbatim } from '../parts/form.js';
import { fileInput, readingFields, readingNames, recognise, sendFile } from './chosen_file.js';
import { longTable } from './row_tables.js';

/** @param {ImportReport} report */
function importOutcome(report) {
  return [
    report.dry_run && h('p', { class: 'notice' }, t('This was a trial. Nothing has been stored.')),
    figureRow([
      [t('Added'), formatNumber(report.created)],
      [t('Already there'), formatNumber(report.unchanged)],
      [t('Overwritten'), formatNumber(report.overwritten)],
      [t('Refused'), formatNumber(report.refused)],
    ]),
    ...report.notes.map((note) => h('p', { class: 'notice' }, note)),
    longTable(t('Refused rows'), [t('Line'), t('Reason')], report.problems, (row) => [row.line, describeProblem(row)]),
    longTable(
      t('Rows that were given a code'),
      [t('Line'), t('Short link'), t('Destination')],
      report.links.filter((link) => link.short_url),
      (link) => [link.line, link.short_url, link.url],
    ),
  ];
}

function readingOptions() {
  const format = select('format', [
    recognise(),
    ['csv', 'CSV'],
    ['xlsx', 'Excel (.xlsx)'],
    ['jsonl', 'JSON Lines'],
    ['json', 'JSON'],
    ['urls', t('One URL a line')],
    ['nginx-map', 'nginx map'],
    ['redirects', '_redirects'],
  ]);
  const order = select('date_order', [recognise(), ['dmy', '31/12/2024'], ['mdy', '12/31/2024'], ['ymd', '2024/12/31']]);
  return h(
    'div',
    { class: 'fields options' },
    field(t('Format'), format),
    readingFields(),
    field(t('Date order'), order),
    field(t('Time zone'), input('timezone', { ...verbatim, placeholder: 'UTC' })),
    field(t('Columns'), input('columns', { ...verbatim, placeholder: 'url=Target,code=Name' })),
    field(t('Only this domain'), input('domain', { ...verbatim, placeholder: 's.example' })),
  );
}

/**
 * An import goes on while other pages are shown, and its report waits here.
 * @param {AbortSignal} signal
 */
export function importSection(signal) {
  const key = `import ${currentAddress().query.namespace ?? ''}`;
  const file = fileInput('file to import');
  const outcome = h('div', { 'class': 'part', 'aria-live': 'polite' });

  function draw() {
    const job = recall(key);
    const content = job?.report ? importOutcome(job.report) : job?.isRunning && loadingState(t('Importing…'));
    fill(outcome, content);
  }
  addEventListener('importend', draw, { signal });
  draw();

  /** @param {import('../parts/form.js').Values} values */
  async function submit({ text, checked }) {
    const query = Object.fromEntries([
      ...[...readingNames, 'format', 'date_order', 'timezone', 'columns', 'domain'].map((name) => [name, text(name)]),
      ...['dry_run', 'overwrite', 'partial'].map((name) => [name, checked(name) ? 'true' : '']),
    ]);
    const job = { isRunning: true, report: null };
    remember(key, job, true);
    draw();
    try {
      const response = await sendFile('import', query, await file.read());
      job.report = await response.json();
    } finally {
      job.isRunning = false;
      dispatchEvent(new Event('importend'));
    }
    // The real import has to read the file as the trial did.
    return query.dry_run && keepDraft;
  }

  const hint = t('CSV or .xlsx from another shortener or a spreadsheet, JSON, JSON Lines, or one URL a line.');
  const inputs = form(
    submit,
    field(t('File'), file.element, hint),
    checkbox(t('Only try it, and store nothing'), 'dry_run', false),
    checkbox(t('Overwrite links that have the same code'), 'overwrite', false),
    checkbox(t('Take an export although rows are missing'), 'partial', false),
    h('details', {}, h('summary', {}, t('How to read the file')), readingOptions()),
    h('div', { class: 'actions' }, submitButton(t('Import'))),
  );
  return [card(t('Import'), inputs), outcome];
}
