// Importing a file of links, and exporting one.
import { t } from '../lib/language.js';
import { pageHeading } from '../parts/controls.js';
import { exportSection } from '../transfer/export.js';
import { importSection } from '../transfer/import.js';

/** @param {PageContext} context */
export function transferPage({ signal }) {
  return [pageHeading(t('Import and export')), ...importSection(signal), exportSection()];
}
