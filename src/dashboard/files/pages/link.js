// One link: its settings, its stats and its click log.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { fill, h, outsideLink } from '../lib/dom.js';
import { formatNumber, formatTime, shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { backLink, card, factList, figureRow, pageHeading, table } from '../parts/controls.js';
import { emptyState, keepingFocus, loadedPart } from '../parts/feedback.js';
import { linkBadges, linkButtons } from '../parts/link_actions.js';
import { pagedPart } from '../parts/paging.js';
import { periodPicker } from '../parts/period.js';
import { clickFigures, clicksCard, longestRanking, rankingCards } from '../parts/report.js';

/** @param {Link} link */
function linkFacts(link) {
  const badges = linkBadges(link).filter(Boolean);
  return h(
    'section',
    { class: 'card about' },
    link.title && h('h2', {}, link.title),
    h('p', { class: 'destination' }, outsideLink(link.url)),
    badges.length > 0 && h('div', { class: 'labels' }, badges),
    factList([
      [t('Clicks in all'), formatNumber(link.clicks)],
      [t('Created'), formatTime(link.created_at)],
      [t('Owner'), link.owner],
      [t('Tags'), link.tags.join(', ')],
      [t('Campaign'), link.campaign],
      [t('Channel'), link.channel],
      [t('Starts'), link.starts_at && formatTime(link.starts_at)],
      [t('Expires'), link.expires_at && formatTime(link.expires_at)],
      [t('Click limit'), link.max_clicks === null ? null : formatNumber(link.max_clicks)],
      [t('Afterwards, send to'), link.expired_url],
      [t('Only for these users'), link.viewers.join(', ')],
      [t('Redirect status'), link.redirect_status],
    ]),
  );
}

/** @param {Link} first */
function linkHeader(first) {
  const element = h('div', { class: 'part' });
  const ondelete = () => location.replace(addressOf('links'));
  /** @param {Link} link */
  function draw(link) {
    keepingFocus(element, () =>
      fill(element, pageHeading(shortName(link), linkButtons(link, draw, ondelete)), linkFacts(link)),
    );
  }
  draw(first);
  return element;
}

/**
 * @param {string} code
 * @param {AbortSignal} signal
 */
function clickLog(code, signal) {
  const headings = [t('Time'), t('Address'), t('Referrer'), t('Language'), 'User-Agent'];
  /** @param {Click} click */
  const row = (click) => [formatTime(click.time), click.ip, click.referrer, click.language, click.user_agent];
  const log = pagedPart(signal, {
    async fetch(query, fetching) {
      /** @type {{ clicks: Click[], next_cursor: string | null }} */
      const page = await call('GET', path`links/${code}/clicks`, { query, signal: fetching });
      return [page.clicks, page.next_cursor];
    },
    draw: (clicks) => h('div', { class: 'log' }, table(headings, clicks.map(row))),
    empty: () =>
      h(
        'p',
        { class: 'soft' },
        t('None so far. Single clicks are kept only where the server has “shortlink_clicks log”.'),
      ),
  });
  return card(t('Latest clicks'), log.element);
}

/**
 * @param {Stats} stats
 * @param {AbortSignal} signal
 */
async function linkReport(stats, signal) {
  const figures = figureRow(clickFigures(stats));
  return stats.clicks === 0
    ? [figures, emptyState('chart', t('No clicks in this period'), t('Share a link, or choose a longer period.'))]
    : [figures, await clicksCard(stats, signal), h('div', { class: 'rankings' }, rankingCards(stats))];
}

/** @param {PageContext} context */
export function linkPage({ query, signal }) {
  const page = loadedPart(signal, async () => {
    if (!query.code) {
      return emptyState('search', t('There is no such page'), t('Check the address.'));
    }
    const { code } = query;
    /** @type {Link} */
    const link = await call('GET', path`links/${code}`, { signal });
    const period = periodPicker(query, () => report.reload());
    const report = loadedPart(signal, async (loading) => {
      const parameters = { ...period.parameters(), limit: longestRanking };
      return linkReport(
        await call('GET', path`links/${link.code}/stats`, { query: parameters, signal: loading }),
        loading,
      );
    });
    return [linkHeader(link), period.element, report.element, clickLog(link.code, signal)];
  });
  return [backLink(addressOf('links'), t('Links')), page.element];
}
