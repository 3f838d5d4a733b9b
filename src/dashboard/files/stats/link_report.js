// One link's stats and its click log.
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, card, figureRow, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { toast } from '../parts/feedback.js';
import { pagedPart } from '../parts/paging.js';
import { reportCsvButton } from './csv.js';
import { periodReport } from './period.js';
import { clickFigures, clicksCard, longestRanking, noClicks, rankingCards } from '../parts/report.js';

/**
 * @param {string} code
 * @param {() => string} zone
 * @param {AbortSignal} signal
 */
function clickLog(code, zone, signal) {
  const headings = [t('Time'), t('Address'), t('Referrer'), t('Language'), 'User-Agent'];
  /** @param {Click} click */
  const row = (click) => [formatTime(click.time, zone()), click.ip, click.referrer, click.language, click.user_agent];
  let isLogging = true;
  /** @param {import('../lib/language.js').Phrase} phrase */
  const remark = (phrase) => h('p', { class: 'soft' }, t(phrase));
  const isOff = () =>
    !isLogging && remark('The click log is off, so single clicks are not kept. “shortlink_clicks log” turns it on.');
  return pagedPart(signal, {
    live: true,
    async fetch(query, fetching) {
      /** @type {ClickPage} */
      const page = await call('GET', path`links/${code}/clicks`, { query, signal: fetching });
      isLogging = page.logging;
      return [page.clicks, page.next_cursor];
    },
    draw: (clicks) => h('div', { class: 'part log single-clicks' }, isOff(), table(headings, clicks.map(row))),
    empty: () => isOff() || remark('The log has no clicks of this link. It leaves out old and imported ones, and bots.'),
  });
}

/** @param {string} code */
function askToErase(code) {
  openFormDialog(
    {
      title: t('Erase the clicks of {code}?', { code }),
      action: t('Erase'),
      dangerous: true,
      submit: () => call('DELETE', path`links/${code}/stats`),
      done: () => toast(t('The clicks are erased')),
    },
    h('p', {}, t('This is for test visits. All clicks so far leave every report, whatever the period, for good.')),
    h('p', { class: 'soft' }, t('The link keeps working. Imported clicks stay, and so does what a click limit has used.')),
  );
}

/** @param {LinkStats} stats */
function importedNote({ imported_clicks: imported }) {
  const text = t('Imported: {count} of the clicks in all. They have no dates, so no period or chart counts them.', {
    count: formatNumber(imported),
  });
  return imported > 0 && h('p', { class: 'soft' }, text);
}

/**
 * The total of all time comes in one reply with the period's figures, so that they always agree.
 * @param {string} code
 * @param {Pick<PageContext, 'query' | 'signal'>} context
 * @param {boolean} mayErase
 */
export function linkReport(code, context, mayErase) {
  const route = path`links/${code}/stats`;

  /**
   * @param {LinkStats} stats
   * @param {AbortSignal} signal
   */
  function draw(stats, signal) {
    // The total is read a moment before the rest.
    const total = Math.max(stats.total_clicks, stats.imported_clicks + stats.clicks);
    const erase = button(t('Erase test visits'), () => askToErase(code), { icon: 'trash' });
    const canErase = mayErase && (total > stats.imported_clicks || stats.bot_clicks > 0);
    return [
      figureRow([...clickFigures(stats), [t('Clicks in all'), formatNumber(total)]]),
      importedNote(stats),
      ...(stats.clicks === 0
        ? [noClicks()]
        : [clicksCard(stats, signal), h('div', { class: 'rankings' }, rankingCards(stats))]),
      h('div', { class: 'actions' }, stats.clicks > 0 && reportCsvButton(route, stats), canErase && erase),
    ];
  }

  const { picker, part } = periodReport(context, {
    load: (period, signal) => call('GET', route, { query: { ...period, limit: longestRanking }, signal }),
    draw,
    live: true,
  });
  const log = clickLog(code, picker.zone, context.signal);
  picker.element.addEventListener('change', log.reload);
  return [picker.element, part.element, card(t('Latest clicks'), log.element)];
}
