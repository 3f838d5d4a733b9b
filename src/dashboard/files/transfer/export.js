// Exporting links.
import { currentAddress } from '../lib/address.js';
import { send } from '../lib/api.js';
import { fill, h, saveFile } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { card, submitButton } from '../parts/controls.js';
import { toast } from '../parts/feedback.js';
import { field, form, input, select } from '../parts/form.js';
import { today } from '../stats/zones.js';

const linksPerCall = 10_000;

/**
 * @param {Blob} file
 * @param {string} format
 */
async function hasRows(file, format) {
  const start = await file.slice(0, 8192).text();
  return (format === 'csv' ? /\n./ : /./).test(start);
}

export function exportSection() {
  const status = h('span', { class: 'soft', role: 'status' });

  /** @param {import('../lib/address.js').Query} query */
  async function fetchFile(query) {
    // The user may go to another domain meanwhile.
    const { namespace } = currentAddress().query;
    const pages = [];
    let cursor = '';
    do {
      fill(status, t('Fetching part {number}…', { number: pages.length + 1 }));
      const response = await send('GET', 'export', { query: { ...query, namespace, limit: linksPerCall, cursor } });
      pages.push(await response.blob());
      cursor = response.headers.get('X-Next-Cursor') ?? '';
    } while (cursor);
    return new Blob(pages, { type: pages[0].type });
  }

  /** @param {import('../parts/form.js').Values} values */
  async function submit({ text }) {
    const format = text('type') === 'jsonl' ? 'jsonl' : 'csv';
    const query = { format, bom: text('type') === 'excel' ? 'true' : '', tag: text('tag'), campaign: text('campaign') };
    const file = await fetchFile(query).finally(() => fill(status));
    if (await hasRows(file, format)) {
      saveFile(file, `links-${today()}.${format}`);
      toast(t('Exported'));
    } else if (query.tag || query.campaign) {
      throw new Error(t('No link matches, so no file was saved. Tags and campaigns must match in full.'));
    } else {
      throw new Error(t('There are no links yet, so no file was saved.'));
    }
  }

  const type = select('type', [
    ['csv', 'CSV'],
    ['excel', t('CSV for Excel')],
    ['jsonl', 'JSON Lines'],
  ]);
  const filter = { placeholder: t('Any') };
  const fields = h(
    'div',
    { class: 'fields' },
    field(t('Format'), type),
    field(t('Tag'), input('tag', filter)),
    field(t('Campaign'), input('campaign', filter)),
  );
  return card(t('Export'), form(submit, fields, h('div', { class: 'actions' }, submitButton(t('Export')), status)));
}
