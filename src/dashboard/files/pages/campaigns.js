// Campaigns side by side: by week, and by channel.
import { updateAddress } from '../lib/address.js';
import { call } from '../lib/api.js';
import { t } from '../lib/language.js';
import { pageHeading } from '../parts/controls.js';
import { emptyState } from '../parts/feedback.js';
import { field, input } from '../parts/form.js';
import { allCells, channelCard, ranked } from '../stats/by_channel.js';
import { loadWeeks, weekCard } from '../stats/by_week.js';
import { periodReport } from '../stats/period.js';

const typingPause = 300;

/**
 * @param {CampaignCell[]} cells
 * @param {string} search Parts of names, with commas between them.
 */
function matching(cells, search) {
  const parts = search.split(/[,，、]/).map((part) => part.trim().toLowerCase());
  const wanted = parts.filter(Boolean);
  const isWanted = (/** @type {string} */ name) => wanted.some((part) => name.toLowerCase().includes(part));
  return wanted.length === 0 ? cells : cells.filter(({ campaign }) => isWanted(campaign));
}

/** @param {PageContext} context */
export function campaignsPage(context) {
  let timer = 0;
  const search = input('q', { type: 'search', value: context.query.q });
  search.addEventListener('input', () => {
    updateAddress({ q: search.value });
    clearTimeout(timer);
    timer = setTimeout(() => part.reload(), typingPause);
  });

  /**
   * @param {import('../stats/period.js').Period} period
   * @param {AbortSignal} signal
   */
  async function load(period, signal) {
    /** @type {OverallStats} */
    const stats = await call('GET', 'stats', { query: { ...period, ...allCells, interval: 'week', limit: 1 }, signal });
    const cells = matching(stats.campaigns, search.value);
    return { stats, cells, weeks: await loadWeeks(ranked(cells, 'campaign'), stats, signal) };
  }

  /**
   * @param {Awaited<ReturnType<typeof load>>} comparison
   * @param {AbortSignal} signal
   */
  function draw({ stats, cells, weeks }, signal) {
    if (cells.length > 0) {
      return [weekCard(weeks, stats, signal), channelCard(cells, stats.rest.campaigns)];
    }
    return stats.campaigns.length > 0
      ? emptyState('search', t('No campaign matches'), t('Only campaigns with clicks in this period are searched.'))
      : emptyState('chart', t('Nothing in this period'), t('No link with a campaign was clicked in this period.'));
  }

  const { picker, part } = periodReport(context, { load, draw, usual: '90d' });
  const hint = t('Parts of names. To compare several, separate them with commas.');
  return [pageHeading(t('Campaigns')), picker.element, field(t('Search campaigns'), search, hint), part.element];
}
