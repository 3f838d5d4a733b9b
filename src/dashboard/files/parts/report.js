// The stats that a link's page and the overview share.
import { fill, h } from '../lib/dom.js';
import { displayName, formatNumber, formatShare } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { timeChart } from './chart.js';
import { button, card } from './controls.js';
import { keepingFocus } from './feedback.js';

/** @typedef {{ name: string, clicks: number, href?: string }} Entry */

const shownAtFirst = 6;

/** How many entries of each list to ask the API for. */
export const longestRanking = 100;

/**
 * A bar for a part of a whole.
 * @param {number} share From 0 to 1.
 */
export function shareBar(share) {
  const bar = h('span', { class: 'bar' });
  bar.style.width = `${Math.min(share, 1) * 100}%`;
  return bar;
}

/**
 * @param {string} title
 * @param {Entry[]} entries
 * @param {number} total
 */
export function rankingCard(title, entries, total) {
  /** @param {Entry} entry */
  const row = ({ name, clicks, href }) =>
    h(
      'li',
      {},
      shareBar(clicks / total),
      h(href ? 'a' : 'span', { class: 'value', title: name, href }, name),
      h('b', {}, formatNumber(clicks)),
      h('small', {}, formatShare(clicks / total)),
    );
  const body = h('div');
  /** @param {boolean} all */
  function draw(all) {
    const label = all ? t('Show fewer') : t('Show all {count}', { count: entries.length });
    const toggle = button(label, () => keepingFocus(body, () => draw(!all)), { kind: 'quiet' });
    const shown = all ? entries : entries.slice(0, shownAtFirst);
    fill(body, h('ol', { class: 'ranking' }, shown.map(row)), entries.length > shownAtFirst && toggle);
  }
  draw(false);
  return card(title, entries.length > 0 ? body : h('p', { class: 'soft' }, t('Nothing in this period')));
}

/** @param {Stats} stats */
export function rankingCards(stats) {
  /**
   * @param {Dimension} dimension
   * @param {(value: string) => string} [nameOf]
   */
  const entries = (dimension, nameOf = String) =>
    stats[dimension].map(({ value, clicks }) => ({ name: nameOf(value), clicks }));

  // What a list that is complete leaves out had no referrer.
  const referrers = entries('referrers');
  const rest = referrers.reduce((left, { clicks }) => left - clicks, stats.clicks);
  if (rest > 0) {
    referrers.push({ name: referrers.length < longestRanking ? t('Direct') : t('Direct and others'), clicks: rest });
    referrers.sort((a, b) => b.clicks - a.clicks);
  }

  /** @param {string} device */
  const deviceName = (device) =>
    translateWord({ desktop: 'Desktop', mobile: 'Mobile', tablet: 'Tablet', other: 'Other' }, device);
  /** @param {string} family */
  const familyName = (family) => translateWord({ Other: 'Other' }, family);
  /** @type {[string, Entry[]][]} */
  const lists = [
    [t('Referrers'), referrers],
    [t('Countries'), entries('countries', (code) => displayName('region', code))],
    [t('Devices'), entries('devices', deviceName)],
    [t('Languages'), entries('languages', (code) => displayName('language', code))],
    [t('Browsers'), entries('browsers', familyName)],
    [t('Systems'), entries('systems', familyName)],
    [t('Channels'), entries('channels')],
  ];
  if (stats.destinations.length > 0) {
    lists.push([t('Destinations'), entries('destinations')]);
  }
  return lists.map(([title, list]) => rankingCard(title, list, stats.clicks));
}

/**
 * @param {Stats} stats
 * @returns {[string, string][]}
 */
export const clickFigures = (stats) => [
  [t('Clicks'), formatNumber(stats.clicks)],
  [t('Visitors'), formatNumber(stats.visitors)],
  [t('Bots and previews'), formatNumber(stats.bot_clicks)],
];

/**
 * @param {import('./chart.js').Series} series
 * @param {AbortSignal} signal
 */
export async function chartCard(series, signal) {
  const step = series.interval === 'hour' ? t('By hour, in your time zone') : t('By day, in UTC');
  return card(series.label, h('p', { class: 'soft' }, step), await timeChart(series, signal));
}

/**
 * @param {Stats} stats
 * @param {AbortSignal} signal
 */
export function clicksCard({ interval, series }, signal) {
  const points = series.map(({ time, clicks }) => ({ time, count: clicks }));
  return chartCard({ label: t('Clicks over time'), interval, points }, signal);
}
