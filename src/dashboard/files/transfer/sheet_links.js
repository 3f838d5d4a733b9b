// A link for each row of a sheet.
import { fill, h } from '../lib/dom.js';
import { recall, remember } from '../lib/drafts.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { fromLocalTime, ownerField, timeInput, toList } from '../links/options.js';
import { card, figureRow, submitButton } from '../parts/controls.js';
import { describeError, describeProblem } from '../parts/feedback.js';
import { describeWarning, field, form, input, keepDraft, select, valuesIn, verbatim } from '../parts/form.js';
import { fileInput, readingFields, readingNames, recognise } from './chosen_file.js';
import { longTable } from './row_tables.js';
import { runSheetJob, sendSheetPart, sheetJobPart } from './sheet_job.js';

/** @import { Values } from '../parts/form.js' */

const mostWarnings = 5;
const outlineKey = 'outline of the sheet';

const passedOn = [
  ...readingNames,
  ...['url', 'id_column', 'campaign', 'channel', 'owner', 'max_clicks', 'utm.source', 'utm.medium', 'utm.campaign'],
];

/**
 * @param {SheetPart} sheet
 * @param {Element} inputs
 */
function outcome({ rows, results }, inputs) {
  const refused = results.filter(({ error }) => error);
  const found = results.filter((result) => result.found);
  const elsewhere = found.filter((result) => result.found === 'elsewhere').length;
  const warnings = results.flatMap((result) => result.warnings ?? []);
  const distinct = [...new Map(warnings.map((warning) => [warning.detail, warning])).values()];
  const notes = [
    found.length > 0 && t('Links that were found again keep their settings. For new ones, name another campaign.'),
    elsewhere > 0 && t('Links that lead elsewhere than their rows now say: {count}.', { count: formatNumber(elsewhere) }),
    ...distinct.slice(0, mostWarnings).map((warning) => describeWarning(inputs, warning)),
  ];
  return [
    figureRow([
      [t('Rows'), formatNumber(rows)],
      [t('New links'), formatNumber(rows - found.length - refused.length)],
      [t('Found again'), formatNumber(found.length)],
      [t('Refused'), formatNumber(refused.length)],
    ]),
    ...notes.map((note) => note && h('p', { class: 'notice' }, note)),
    longTable(t('Refused rows'), [t('Row'), t('Reason')], refused, (row) => [row.row, describeProblem(row)]),
  ];
}

/** The inputs that offer the columns of the chosen sheet. */
function columnPickers() {
  const summary = h('p', { role: 'status' });
  const url = select('url_column', [recognise()]);
  const id = select('id_column', [['', t('All the cells of a row')]]);

  /** @param {SheetPart} [sheet] */
  function offer(sheet) {
    const columns = [...new Set(sheet?.columns.map((name) => name.trim()).filter(Boolean))];
    for (const picker of [url, id]) {
      const chosen = picker.value;
      fill(picker, picker.options[0], ...columns.map((name) => h('option', { value: name }, name)));
      picker.value = columns.includes(chosen) ? chosen : '';
    }
    const facts = { count: formatNumber(sheet?.rows ?? 0), columns: columns.join(', ') };
    fill(summary, sheet && h('span', { class: 'soft' }, t('Rows: {count}. Columns: {columns}.', facts)));
    remember(outlineKey, sheet, true);
  }

  offer(recall(outlineKey));
  return { summary, url, id, offer };
}

/** @param {Caller} caller */
function moreFields(caller) {
  return h(
    'div',
    { class: 'fields options' },
    field(t('UTM source'), input('utm.source', verbatim)),
    field(t('UTM medium'), input('utm.medium', verbatim)),
    field(t('UTM campaign'), input('utm.campaign', verbatim)),
    field(t('Expires'), timeInput('expires_at'), t('In your time zone.')),
    field(t('Click limit'), input('max_clicks', { type: 'number', min: 1 })),
    ownerField(caller),
  );
}

/** @param {PageContext} context */
export function sheetLinksSection({ caller, signal }) {
  const file = fileInput('sheet to shorten');
  const columns = columnPickers();
  const url = input('url', { ...verbatim, inputmode: 'url', placeholder: 'https://shop.example/?c={coupon}' });
  url.addEventListener('input', () => (columns.url.disabled = url.value.trim() !== ''));
  const reading = h('div', { class: 'fields options', onchange: readColumns }, readingFields());
  file.element.addEventListener('change', readColumns);
  let latestReading = 0;

  async function readColumns() {
    const thisReading = ++latestReading;
    if (!file.element.files?.length) {
      return;
    }
    const { text } = valuesIn(reading);
    // With a URL for all rows, the sheet need not have any particular column.
    const query = { ...Object.fromEntries(readingNames.map((name) => [name, text(name)])), url: '/' };
    try {
      const sheet = await sendSheetPart('shorten', query, await file.read(), { limit: 0 });
      if (thisReading === latestReading) {
        columns.offer(sheet);
      }
    } catch (error) {
      if (thisReading === latestReading) {
        fill(columns.summary, h('span', { class: 'complaint' }, describeError(error)));
      }
    }
  }

  /** @param {Values} values */
  async function submit({ text }) {
    const query = {
      ...Object.fromEntries(passedOn.map((name) => [name, text(name)])),
      url_column: text('url') ? '' : text('url_column'),
      tags: toList(text('tags')).join(','),
      expires_at: fromLocalTime(text('expires_at')),
    };
    columns.summary.querySelector('.complaint')?.remove();
    await runSheetJob('shorten', query, await file.read()).catch((error) => {
      throw error.reason === 'no_url_column' ? Object.assign(error, { field: 'url_column' }) : error;
    });
    // With other settings, a mended or an interrupted sheet would get new links.
    return keepDraft;
  }

  const urlHint = t('For all rows. A column’s name in braces stands for its cell. Leave it empty to use a column of URLs.');
  const inputs = form(
    submit,
    field(t('File'), file.element, t('CSV or .xlsx, with headings and a row for each recipient.')),
    columns.summary,
    field(t('Destination'), url, urlHint),
    h(
      'div',
      { class: 'fields' },
      field(t('Column of URLs'), columns.url),
      field(t('Tell recipients apart by'), columns.id, t('Within a campaign, each keeps their link.')),
    ),
    h(
      'div',
      { class: 'fields' },
      field(t('Campaign'), input('campaign')),
      field(t('Channel'), input('channel')),
      field(t('Tags'), input('tags'), t('Separate them with commas.')),
    ),
    h('details', {}, h('summary', {}, t('Options')), moreFields(caller)),
    h('details', {}, h('summary', {}, t('How to read the file')), reading),
    h('div', { class: 'actions' }, submitButton(t('Make the links'))),
  );
  // A draft may have named a column of a file that is no longer chosen.
  columns.offer(recall(outlineKey));
  return [card(t('A link for each row'), inputs), sheetJobPart('shorten', signal, (sheet) => outcome(sheet, inputs))];
}
