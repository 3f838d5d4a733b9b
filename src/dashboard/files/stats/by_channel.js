// Campaigns by channel.
import { addressOf } from '../lib/address.js';
import { fill, h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, card } from '../parts/controls.js';
import { keepingFocus } from '../parts/feedback.js';
import { tableCsvButton } from './csv.js';
import { matrix } from './matrix.js';

/** As many cells as the API gives, since a campaign's total is the sum of them. */
export const allCells = { campaign_limit: 100_000 };

const rowsAtFirst = 100;
const mostColumns = 50;

/**
 * The campaigns or the channels, with the most clicked first.
 * @param {CampaignCell[]} cells
 * @param {'campaign' | 'channel'} kind
 */
export function ranked(cells, kind) {
  /** @type {Map<string, number>} */
  const totals = new Map();
  cells.forEach((cell) => totals.set(cell[kind], (totals.get(cell[kind]) ?? 0) + cell.clicks));
  return [...totals].sort(([a, first], [b, second]) => second - first || a.localeCompare(b)).map(([name]) => name);
}

/**
 * Gives each name's place, where all from the place `most` on share that one.
 * @param {string[]} names
 * @param {number} most
 */
function places(names, most) {
  const own = new Map(names.slice(0, most).map((name, place) => [name, place]));
  return (/** @type {string} */ name) => own.get(name) ?? most;
}

/**
 * @param {CampaignCell[]} cells
 * @param {number} mostRows
 */
function channelTable(cells, mostRows) {
  const [campaigns, channels] = [ranked(cells, 'campaign'), ranked(cells, 'channel')];
  const columns = channels.slice(0, mostColumns).map((channel) => channel || t('No channel'));
  /** @type {{ name: string, href?: string }[]} */
  const names = campaigns.slice(0, mostRows).map((name) => ({ name, href: addressOf('links', { campaign: name }) }));
  const notes = [];
  if (campaigns.length > mostRows) {
    names.push({ name: t('Other campaigns') });
    notes.push(campaignsShown(mostRows, campaigns.length));
  }
  if (channels.length > mostColumns) {
    columns.push(t('Other channels'));
    const counts = { shown: mostColumns, count: formatNumber(channels.length) };
    notes.push(t('The top {shown} of {count} channels are shown.', counts));
  }
  const rows = names.map((name) => ({ ...name, counts: columns.map(() => 0) }));
  const [rowOf, columnOf] = [places(campaigns, mostRows), places(channels, mostColumns)];
  cells.forEach(({ campaign, channel, clicks }) => (rows[rowOf(campaign)].counts[columnOf(channel)] += clicks));
  return { table: matrix(columns, rows), notes, isCut: campaigns.length > mostRows };
}

/**
 * @param {number} shown
 * @param {number} count
 */
export const campaignsShown = (shown, count) =>
  t('The top {shown} of {count} campaigns are shown.', { shown: formatNumber(shown), count: formatNumber(count) });

/**
 * @param {CampaignCell[]} cells
 * @param {number} rest The clicks of campaigns that are in no cell.
 * @param {import('../lib/dom.js').Child} [action]
 */
export function channelCard(cells, rest, action) {
  const title = t('Campaigns by channel');
  const shortfall =
    rest > 0 &&
    h(
      'p',
      { class: 'notice' },
      t('There are too many pairs of campaign and channel. {count} clicks of the rarest are missing from these totals.', {
        count: formatNumber(rest),
      }),
    );
  if (cells.length === 0) {
    const advice = t('No link with a campaign was clicked in this period.');
    return card(title, shortfall || h('p', { class: 'soft' }, advice));
  }
  const save = tableCsvButton('campaigns-by-channel', async () => [
    ['campaign', 'channel', 'clicks'],
    ...cells.map(({ campaign, channel, clicks }) => [campaign, channel, clicks]),
    ...(rest > 0 ? [['', '', rest]] : []),
  ]);
  const body = h('div', { class: 'part' });
  /** @param {number} mostRows */
  function draw(mostRows) {
    const { table, notes, isCut } = channelTable(cells, mostRows);
    const more = isCut && button(t('Show more'), () => keepingFocus(body, () => draw(mostRows * 4)));
    const cut = notes.length > 0 && h('p', { class: 'soft' }, [...notes, t('The CSV file has them all.')].join(' '));
    fill(body, table, cut, h('div', { class: 'actions' }, more, save, action));
  }
  draw(rowsAtFirst);
  return card(title, shortfall, body);
}
