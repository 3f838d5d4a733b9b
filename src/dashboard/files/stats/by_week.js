// Campaigns compared by week.
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { locale, t } from '../lib/language.js';
import { button, card } from '../parts/controls.js';
import { attempt, keepingFocus } from '../parts/feedback.js';
import { campaignsShown } from './by_channel.js';
import { lineChart } from './chart.js';
import { tableCsvButton } from './csv.js';
import { matrix, sum } from './matrix.js';
import { onTheClock } from './zones.js';

const rowsAtFirst = 10;
const callsAtOnce = 4;

/**
 * The first day of each week, as far as that lies in the period.
 * @param {Stats} stats
 */
const weekStarts = ({ series, from }) => series.map(({ time }, index) => (index === 0 ? from : time));

/**
 * The campaigns' clicks by week. Each campaign takes a call, so they are fetched as they are needed.
 * @param {string[]} campaigns The most clicked first.
 * @param {Stats} stats Of all links, by week.
 * @param {AbortSignal} signal
 */
export async function loadWeeks(campaigns, stats, signal) {
  /** @type {import('./matrix.js').MatrixRow[]} */
  const fetched = [];

  /** @param {number} place */
  async function fetchRow(place) {
    const campaign = campaigns[place];
    const query = { campaign, from: stats.from, to: stats.to, timezone: stats.timezone, interval: 'week', limit: 1 };
    /** @type {Stats} */
    const { series } = await call('GET', 'stats', { query, signal });
    const counts = series.map(({ clicks }) => clicks);
    fetched[place] = { name: campaign, href: addressOf('links', { campaign }), counts };
  }

  /**
   * @param {number} most
   * @param {(done: number, count: number) => void} [onprogress]
   */
  async function top(most, onprogress) {
    const count = Math.min(most, campaigns.length);
    const missing = [...Array(count).keys()].filter((place) => !fetched[place]);
    while (missing.length > 0) {
      onprogress?.(count - missing.length, count);
      await Promise.all(missing.splice(0, callsAtOnce).map(fetchRow));
    }
    return fetched.slice(0, count).sort((a, b) => sum(b.counts) - sum(a.counts));
  }

  return { count: campaigns.length, first: await top(rowsAtFirst), top };
}

/**
 * @param {Awaited<ReturnType<typeof loadWeeks>>} campaigns
 * @param {Stats} stats
 * @param {AbortSignal} signal
 */
export function weekCard(campaigns, stats, signal) {
  const weeks = weekStarts(stats);
  const year = weeks.length > 40 ? 'numeric' : undefined;
  const dates = new Intl.DateTimeFormat(locale(), { year, month: 'short', day: 'numeric', timeZone: 'UTC' });
  const labels = weeks.map((time) => dates.format(onTheClock(time)));
  const progress = h('span', { class: 'soft', role: 'status' });
  const body = h('div', { class: 'part' });

  /** @param {number} most */
  const top = (most) =>
    campaigns
      .top(most, (done, count) => fill(progress, t('Fetched {done} of {count} campaigns…', { done, count })))
      .finally(() => fill(progress));

  const save = tableCsvButton('campaigns-by-week', async () => [
    ['campaign', ...weeks.map((time) => time.slice(0, 10)), 'total'],
    ...(await top(Infinity)).map(({ name, counts }) => [name, ...counts, sum(counts)]),
  ]);

  /** @param {import('./matrix.js').MatrixRow[]} rows */
  function draw(rows) {
    const isCut = campaigns.count > rows.length;
    const cut = `${campaignsShown(rows.length, campaigns.count)} ${t('The CSV file has them all.')}`;
    const more = isCut && button(t('Show more'), () => attempt(async () => draw(await top(rows.length * 3))));
    const actions = h('div', { class: 'actions' }, more, save, progress);
    const table = matrix(labels, rows, t(isCut ? 'Total of these' : 'Total'));
    keepingFocus(body, () => fill(body, table, isCut && h('p', { class: 'soft' }, cut), actions));
    // The latest weeks matter most.
    requestAnimationFrame(() => (table.scrollLeft = table.scrollWidth));
  }

  draw(campaigns.first);
  const caption = t('Weeks start on Monday, in {zone}. The first and the last count only their days in the period.', {
    zone: stats.timezone,
  });
  const chart = lineChart(labels, campaigns.first, signal);
  return card(t('Campaigns by week'), h('p', { class: 'soft' }, caption), chart, body);
}
