// One link: its settings, its stats and its history.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { mayChange } from '../links/actions.js';
import { linkDetails } from '../links/details.js';
import { historyCard } from '../links/history.js';
import { linkReader } from '../links/requests.js';
import { emptyState, livePart } from '../parts/feedback.js';
import { linkReport } from '../stats/link_report.js';
import { backToLinks, returnToLinks } from './links.js';

/**
 * @param {string} code
 * @param {PageContext} context
 */
function linkParts(code, context) {
  const { caller, signal } = context;
  const below = h('div', { class: 'part' });
  let shown = { kind: '', ending: new AbortController() };

  /**
   * The report and the history keep themselves current, and start anew only when the link comes or goes.
   * @param {Link | null} link
   */
  function drawBelow(link) {
    const exists = link !== null && link.state !== 'deleted';
    const mayUndo = exists && mayChange(link, caller);
    const kind = JSON.stringify([link?.code, exists, mayUndo]);
    if (kind !== shown.kind) {
      shown.ending.abort();
      shown = { kind, ending: new AbortController() };
      const inner = { ...context, signal: AbortSignal.any([signal, shown.ending.signal]) };
      fill(below, exists && linkReport(link.code, inner, mayUndo), link && historyCard(link.code, inner, mayUndo));
    }
  }

  const top = livePart(signal, linkReader(code), (link) => {
    drawBelow(link);
    return link
      ? linkDetails(link, caller, () => signal.aborted || returnToLinks(caller))
      : emptyState('search', t('Not found'), t('If it was here, it has been renamed, handed over or erased.'));
  });
  return [top.element, below];
}

/** @param {PageContext} context */
export function linkPage(context) {
  const { code } = context.query;
  const missing = () => [emptyState('search', t('There is no such page'), t('Check the address.'))];
  return [backToLinks(context.caller), ...(code ? linkParts(code, context) : missing())];
}
