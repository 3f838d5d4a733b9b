// A sheet of recipients: a link for each, and later who clicked.
import { updateAddress } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { pageHeading, segmented } from '../parts/controls.js';
import { sheetClicksSection } from '../transfer/sheet_clicks.js';
import { sheetLinksSection } from '../transfer/sheet_links.js';

/** @param {PageContext} context */
export function sheetsPage(context) {
  const links = h('div', { class: 'part' }, sheetLinksSection(context));
  const clicks = h('div', { class: 'part' }, sheetClicksSection(context.signal));

  /** @param {string} step */
  function show(step) {
    links.hidden = step === 'clicks';
    clicks.hidden = !links.hidden;
    updateAddress({ step: links.hidden ? step : '' });
  }

  const first = context.query.step === 'clicks' ? 'clicks' : 'links';
  show(first);
  const steps = segmented(t('Step'), { links: t('Make links'), clicks: t('Who clicked') }, first, show);
  return [pageHeading(t('Sheets'), steps), links, clicks];
}
