// Stats across links.
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { card, figureRow, pageHeading } from '../parts/controls.js';
import { emptyState, loadedPart } from '../parts/feedback.js';
import { periodPicker } from '../parts/period.js';
import { chartCard, clickFigures, clicksCard, longestRanking, rankingCard, rankingCards } from '../parts/report.js';

/** @param {OverallStats['campaigns']} cells */
function campaignTable(cells) {
  /** @param {typeof cells} some */
  const sum = (some) => some.reduce((total, { clicks }) => total + clicks, 0);
  const campaigns = [...new Set(cells.map(({ campaign }) => campaign))];
  const channels = [...new Set(cells.map(({ channel }) => channel))];
  const headings = [t('Campaign'), ...channels.map((channel) => channel || t('No channel')), t('Total')];
  const rows = campaigns.map((campaign) => {
    const own = cells.filter((cell) => cell.campaign === campaign);
    const counts = [...channels.map((channel) => sum(own.filter((cell) => cell.channel === channel))), sum(own)];
    return h(
      'tr',
      {},
      h('th', { scope: 'row' }, h('a', { href: addressOf('links', { campaign }) }, campaign)),
      counts.map((count) => h('td', {}, count ? formatNumber(count) : '–')),
    );
  });
  const head = h(
    'tr',
    {},
    headings.map((heading) => h('th', { scope: 'col' }, heading)),
  );
  return h('div', { class: 'matrix', tabindex: 0 }, h('table', {}, h('thead', {}, head), h('tbody', {}, rows)));
}

/**
 * @param {OverallStats} stats
 * @param {AbortSignal} signal
 */
async function overview(stats, signal) {
  const figures = figureRow([...clickFigures(stats), [t('Links in all'), formatNumber(stats.links)]]);
  const points = stats.links_created.map(({ time, links }) => ({ time, count: links }));
  const created = await chartCard({ label: t('Links created'), interval: stats.interval, points }, signal);
  if (stats.clicks === 0) {
    return [
      figures,
      emptyState('chart', t('No clicks in this period'), t('Share a link, or choose a longer period.')),
      created,
    ];
  }
  const topLinks = stats.top_links.map((link) => ({
    name: `${link.code} · ${link.title ?? link.url}`,
    clicks: link.clicks,
    href: addressOf('link', { code: link.code }),
  }));
  const campaigns =
    stats.campaigns.length > 0
      ? campaignTable(stats.campaigns)
      : h('p', { class: 'soft' }, t('Give links a campaign to compare their channels here.'));
  return [
    figures,
    await clicksCard(stats, signal),
    h('div', { class: 'rankings' }, rankingCard(t('Top links'), topLinks, stats.clicks), rankingCards(stats)),
    card(t('Campaigns by channel'), campaigns),
    created,
  ];
}

/** @param {PageContext} context */
export function overviewPage({ query, signal }) {
  const period = periodPicker(query, () => report.reload());
  const report = loadedPart(signal, async (loading) => {
    const parameters = { ...period.parameters(), limit: longestRanking };
    return overview(await call('GET', 'stats', { query: parameters, signal: loading }), loading);
  });
  return [pageHeading(t('Overview'), period.element), report.element];
}
