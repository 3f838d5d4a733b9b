// Stats across links.
import { addressOf, currentAddress } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { stateBadge } from '../links/state.js';
import { figureRow, pageHeading } from '../parts/controls.js';
import { allCells, channelCard } from '../stats/by_channel.js';
import { reportCsvButton } from '../stats/csv.js';
import { periodReport } from '../stats/period.js';
import {
  chartCard,
  clickFigures,
  clicksCard,
  longestRanking,
  noClicks,
  rankingCard,
  rankingCards,
} from '../parts/report.js';

/**
 * @param {OverallStats} stats
 * @param {AbortSignal} signal
 */
function clickCards(stats, signal) {
  const topLinks = stats.top_links.map((link) => ({
    name: `${link.code} · ${link.title ?? link.url}`,
    clicks: link.clicks,
    href: addressOf('link', { code: link.code }),
    mark: link.state !== 'live' && stateBadge(link),
  }));
  const top = rankingCard(t('Top links'), topLinks, stats.clicks, stats.rest.top_links);
  const compare = h('a', { href: addressOf('campaigns', currentAddress().query) }, t('Compare by week'));
  return [
    clicksCard(stats, signal),
    h('div', { class: 'rankings' }, top, rankingCards(stats)),
    channelCard(stats.campaigns, stats.rest.campaigns, compare),
  ];
}

/**
 * @param {OverallStats} stats
 * @param {AbortSignal} signal
 */
function overview(stats, signal) {
  const points = stats.links_created.map(({ time, links }) => ({ time, count: links }));
  return [
    figureRow([...clickFigures(stats), [t('Links in all'), formatNumber(stats.links)]]),
    ...(stats.clicks === 0 ? [noClicks()] : clickCards(stats, signal)),
    chartCard(t('Links created'), points, stats, signal),
    h('p', { class: 'soft' }, t('Imported clicks have no dates, so they count only in the totals of their links.')),
    h('div', { class: 'actions' }, stats.clicks > 0 && reportCsvButton('stats', stats, allCells)),
  ];
}

/** @param {PageContext} context */
export function overviewPage(context) {
  const { picker, part } = periodReport(context, {
    load: (period, signal) => call('GET', 'stats', { query: { ...period, ...allCells, limit: longestRanking }, signal }),
    draw: overview,
  });
  return [pageHeading(t('Overview')), picker.element, part.element];
}
