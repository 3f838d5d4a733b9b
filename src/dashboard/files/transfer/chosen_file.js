// A file that the user has chosen, and how the server is to read it.
import { ApiError, send } from '../lib/api.js';
import { recall, remember } from '../lib/drafts.js';
import { t } from '../lib/language.js';
import { field, input, select, verbatim } from '../parts/form.js';

/** The most that the API takes, whatever nginx allows. */
const largestFile = 16 << 20;

/** @param {string} detail */
const fileRefusal = (detail) => new ApiError(0, { detail, field: 'file' });

const tooLarge = () =>
  fileRefusal(t('This file is larger than the server takes. Split it, or use shortlinkctl, which has no limit.'));

/**
 * An input that still holds its file when the page is drawn again.
 * @param {string} key
 */
export function fileInput(key) {
  const element = input('file', { type: 'file', required: true });
  element.addEventListener('change', () => remember(key, element.files?.[0], true));
  if (recall(key)) {
    const earlier = new DataTransfer();
    earlier.items.add(recall(key));
    element.files = earlier.files;
  }

  /**
   * Copies the file. Sending one that has been saved again would fail as if the network had.
   * @returns {Promise<File>}
   */
  async function read() {
    const [file] = element.files ?? [];
    if (file.size > largestFile) {
      throw tooLarge();
    }
    const bytes = await file.arrayBuffer().catch(() => null);
    if (bytes?.byteLength !== file.size) {
      // Otherwise choosing the same file would count as no change.
      element.value = '';
      remember(key);
      throw fileRefusal(t('{name} has been changed or moved since you chose it. Choose it again.', { name: file.name }));
    }
    return new File([bytes], file.name, { type: 'text/csv' });
  }

  return { element, read };
}

/**
 * @param {string} route
 * @param {import('../lib/address.js').Query} query
 * @param {File} body
 */
export function sendFile(route, query, body) {
  return send('POST', route, { query, body }).catch((error) => {
    throw error instanceof ApiError && error.status === 413 && error.reason !== 'too_many_rows' ? tooLarge() : error;
  });
}

/** @returns {[string, string]} */
export const recognise = () => ['', t('Recognise')];

export const readingNames = ['separator', 'encoding', 'sheet'];

/** What settles a table that the server cannot read for certain. A refusal unfolds the input that it names. */
export const readingFields = () => [
  field(
    t('Separator'),
    select('separator', [recognise(), ['comma', ','], ['semicolon', ';'], ['tab', 'Tab'], ['bar', '|']]),
  ),
  field(t('Encoding'), input('encoding', { ...verbatim, placeholder: t('windows-1252') })),
  field(t('Worksheet'), input('sheet', { ...verbatim, placeholder: t('The first') })),
];
