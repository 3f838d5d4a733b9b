// Who in a sheet has clicked their link.
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { card, figureRow, submitButton } from '../parts/controls.js';
import { describeProblem } from '../parts/feedback.js';
import { field, form } from '../parts/form.js';
import { fileInput, readingFields, readingNames } from './chosen_file.js';
import { longTable } from './row_tables.js';
import { runSheetJob, sheetJobPart } from './sheet_job.js';

const addedColumns = ['short_url', 'error', 'clicks', 'first_clicked_at', 'last_clicked_at'];
const mostColumns = 3;

/** @param {SheetPart} sheet */
function outcome({ rows, columns, results }) {
  const own = [...columns.keys()].filter((place) => columns[place] && !addedColumns.includes(columns[place]));
  const places = own.slice(0, mostColumns);
  const headings = [t('Row'), ...places.map((place) => columns[place])];
  /** @param {SheetRow} row */
  const who = ({ row, cells }) => [row, ...places.map((place) => cells[place])];
  const clicked = results.filter(({ clicks }) => clicks).sort((a, b) => Number(b.clicks) - Number(a.clicks));
  const silent = results.filter(({ clicks }) => clicks === 0);
  const unknown = results.filter(({ clicks }) => clicks === undefined);
  return [
    figureRow([
      [t('Rows'), formatNumber(rows)],
      [t('Clicked'), formatNumber(clicked.length)],
      [t('Did not click'), formatNumber(silent.length)],
      [t('No link found'), formatNumber(unknown.length)],
    ]),
    longTable(t('Clicked'), [...headings, t('Clicks'), t('First click'), t('Last click')], clicked, (row) => [
      ...who(row),
      formatNumber(Number(row.clicks)),
      ...[row.first_clicked_at, row.last_clicked_at].map((time) => time && formatTime(time)),
    ]),
    longTable(t('Did not click'), headings, silent, who),
    longTable(t('No link found'), [...headings, t('Reason')], unknown, (row) => [
      ...who(row),
      row.error ? describeProblem(row) : t('The row has no short link.'),
    ]),
  ];
}

/** @param {AbortSignal} signal */
export function sheetClicksSection(signal) {
  const file = fileInput('sheet to count');
  /** @param {import('../parts/form.js').Values} values */
  async function submit({ text }) {
    await runSheetJob('clicks', Object.fromEntries(readingNames.map((name) => [name, text(name)])), await file.read());
  }
  const inputs = form(
    submit,
    field(t('File'), file.element, t('The sheet that you sent, with its column short_url.')),
    h('details', {}, h('summary', {}, t('How to read the file')), h('div', { class: 'fields options' }, readingFields())),
    h('div', { class: 'actions' }, submitButton(t('Count the clicks'))),
  );
  return [card(t('Clicks for each row'), inputs), sheetJobPart('clicks', signal, outcome)];
}
