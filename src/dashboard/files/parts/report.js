// The stats that a link's page and the overview share.
import { fill, h } from '../lib/dom.js';
import { displayName, formatNumber, formatShare } from '../lib/format.js';
import { language, t, translateWord } from '../lib/language.js';
import { button, card } from './controls.js';
import { emptyState, keepingFocus } from './feedback.js';
import { barChart } from '../stats/chart.js';

/** @typedef {{ name: string, clicks: number, href?: string, mark?: Node | false }} Entry */

const shownAtFirst = 6;

/** @type {Set<string>} The titles of the lists that are unfolded. They stay so when new clicks are drawn. */
const unfolded = new Set();

/** @type {Dimension[]} */
const dimensions = JSON.parse(
  /** @type {HTMLMetaElement} */ (document.querySelector('meta[name="shortlink-dimensions"]')).content,
);

/** These cards come first. The others follow in the order of `dimensions`. */
const firstCards = ['referrers', 'countries', 'devices', 'languages'];

/** @param {string} family */
const familyName = (family) => translateWord({ Other: 'Other' }, family);

/**
 * How the values of a list are put into words. Those of any other list are shown as they are.
 * @type {Record<string, (value: string) => string>}
 */
const wordings = {
  countries: (code) => displayName('region', code),
  languages: (code) => displayName('language', code),
  devices: (kind) => translateWord({ desktop: 'Desktop', mobile: 'Mobile', tablet: 'Tablet', other: 'Other' }, kind),
  browsers: familyName,
  systems: familyName,
};

/** How many entries of each list to ask the API for. */
export const longestRanking = 100;

/**
 * A bar for a part of a whole.
 * @param {number} share From 0 to 1.
 */
function shareBar(share) {
  const bar = h('span', { class: 'bar' });
  bar.style.width = `${Math.min(share, 1) * 100}%`;
  return bar;
}

/**
 * @param {string} title
 * @param {Entry[]} entries
 * @param {number} total
 * @param {number} [rest] The clicks of the values that are not listed.
 */
export function rankingCard(title, entries, total, rest = 0) {
  const others = rest > 0 && { name: t('All others'), clicks: rest };
  /** @param {Entry} entry */
  const row = ({ name, clicks, href, mark }) =>
    h(
      'li',
      {},
      shareBar(clicks / total),
      h(href ? 'a' : 'span', { class: 'value', title: name, href }, name),
      mark,
      h('b', {}, formatNumber(clicks)),
      h('small', {}, formatShare(clicks / total)),
    );
  const body = h('div');
  function toggle() {
    if (!unfolded.delete(title)) {
      unfolded.add(title);
    }
    keepingFocus(body, draw);
  }
  function draw() {
    const all = unfolded.has(title);
    const label = all ? t('Show fewer') : t(others ? 'Show the top {count}' : 'Show all {count}', { count: entries.length });
    const isShort = entries.length <= shownAtFirst;
    const shown = all || isShort ? entries.concat(others || []) : entries.slice(0, shownAtFirst);
    fill(body, h('ol', { class: 'ranking' }, shown.map(row)), !isShort && button(label, toggle, { kind: 'quiet' }));
  }
  draw();
  return card(title, entries.length > 0 || others ? body : h('p', { class: 'soft' }, t('Nothing in this period')));
}

/**
 * Adds an entry for the clicks that had no referrer.
 * @param {Entry[]} referrers
 * @param {number} total Without the rest of the list.
 */
function withDirectVisits(referrers, total) {
  const clicks = referrers.reduce((left, entry) => left - entry.clicks, total);
  return clicks > 0 ? [...referrers, { name: t('Direct'), clicks }].sort((a, b) => b.clicks - a.clicks) : referrers;
}

/** @param {Stats} stats */
export function rankingCards(stats) {
  /** @param {Dimension} dimension */
  const place = ({ name }) => (firstCards.includes(name) ? firstCards.indexOf(name) : firstCards.length);
  const ordered = [...dimensions].sort((a, b) => place(a) - place(b));
  return ordered.flatMap((dimension) => {
    /** @type {Count[] | undefined} */
    const counts = Reflect.get(stats, dimension.name);
    // A list across links is missing from a link's stats, and a list for one link is empty in the overview.
    if (!counts || (dimension.for_one_link && counts.length === 0)) {
      return [];
    }
    const nameOf = wordings[dimension.name] ?? String;
    const entries = counts.map(({ value, clicks }) => ({ name: nameOf(value), clicks }));
    const rest = stats.rest[dimension.name];
    const shown = dimension.name === 'referrers' ? withDirectVisits(entries, stats.clicks - rest) : entries;
    return [rankingCard(language() === 'en' ? dimension.label : dimension.chinese_label, shown, stats.clicks, rest)];
  });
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

export const noClicks = () =>
  emptyState('chart', t('No clicks in this period'), t('Share a link, or choose a longer period.'));

/** @type {Record<Interval, import('../lib/language.js').Phrase>} */
const captions = {
  hour: 'By hour, in {zone}',
  day: 'By day, in {zone}',
  week: 'By week, in {zone}',
  month: 'By month, in {zone}',
};

/**
 * @param {string} label
 * @param {import('../stats/chart.js').Series['points']} points
 * @param {Stats} stats
 * @param {AbortSignal} signal
 */
export function chartCard(label, points, { interval, timezone }, signal) {
  const caption = h('p', { class: 'soft' }, t(captions[interval], { zone: timezone }));
  return card(label, caption, barChart({ label, interval, points }, signal));
}

/**
 * @param {Stats} stats
 * @param {AbortSignal} signal
 */
export function clicksCard(stats, signal) {
  const points = stats.series.map(({ time, clicks }) => ({ time, count: clicks }));
  return chartCard(t('Clicks over time'), points, stats, signal);
}
