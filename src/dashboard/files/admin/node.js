// The tiers and hit rates of the node that answers, for admins.
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatBytes, formatNumber, formatShare } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { badge, button, factList, figureRow, pageHeading } from '../parts/controls.js';
import { describeError, livePart } from '../parts/feedback.js';
import { rankingCard } from '../parts/report.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const statuses = {
  ok: 'Healthy',
  degraded: 'Degraded',
  down: 'Down',
  off: 'Not configured',
  starting: 'Starting',
  catching_up: 'Catching up',
  building: 'Being fetched',
  behind: 'Catching up',
  full: 'Full',
  unwritable: 'Takes no writes',
  dropping: 'Dropping clicks',
  stuck: 'Stuck',
  skewed: 'Off the store’s time',
  unknown: 'Not known',
};

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const conditions = {
  store_refuses: 'The store refuses this node’s user, password or database.',
  store_down: 'The store cannot be reached.',
  writes_failing: 'The store is read-only, locked or out of room.',
  server_down: 'One of the store’s servers cannot be used.',
  replica_down: 'The replica does not answer.',
  redis_unwritable: 'A Redis server refuses writes.',
  sentinels_down: 'No Sentinel answers.',
  copy_failing: 'The copy on disk cannot be written.',
  state_path_unwritable: 'The state path is full, read-only or gone.',
  clicks_dropped: 'Clicks are being lost.',
  uploads_failing: 'Clicks cannot be moved to the store, and wait on this node.',
};

/** @type {Record<string, 'good' | 'bad' | 'plain' | undefined>} */
const tones = { ok: 'good', down: 'bad', full: 'bad', unwritable: 'bad', dropping: 'bad', off: 'plain' };

/** @param {number} [number] */
const count = (number) => number !== undefined && formatNumber(number);

/**
 * @param {string} title
 * @param {string} status
 * @param {[string, import('../lib/dom.js').Child][]} facts
 */
function tierCard(title, status, facts) {
  const heading = h(
    'div',
    { class: 'heading' },
    h('h2', {}, title),
    badge(translateWord(statuses, status), tones[status] ?? 'warn'),
  );
  return h('section', { class: 'card', 'aria-label': title }, heading, status !== 'off' && factList(facts));
}

/** @param {NodeReport} node */
function tierCards({ memory, copy, redis, store, spool, clock }) {
  const { used_bytes: used = 0, capacity_bytes: capacity } = memory;
  return [
    tierCard(t('Shared memory'), memory.status, [
      [t('Links'), count(memory.links)],
      [t('In use'), capacity && `${formatBytes(used)} / ${formatBytes(capacity)}`],
      [t('Evictions'), count(memory.evictions)],
    ]),
    copy.status !== 'off' &&
      tierCard(t('Copy on disk'), copy.status, [
        [t('Links'), count(copy.links)],
        [t('In use'), formatBytes(copy.bytes)],
      ]),
    tierCard('Redis', redis.status, [
      [t('Servers'), count(redis.servers)],
      [t('Servers down'), count(redis.servers_down)],
      [t('Errors'), count(redis.errors)],
    ]),
    tierCard(t('Store'), store.status, [
      [t('Kind'), store.kind && (store.kind === 'mysql' ? 'MySQL' : 'SQLite')],
      [t('Server'), store.address],
      [t('Last poll'), t('{count} s ago', { count: formatNumber(store.poll_age_seconds) })],
      [t('Failovers'), store.failovers > 0 && count(store.failovers)],
      [t('Errors'), count(store.errors)],
    ]),
    tierCard(t('Click spool'), spool.status, [
      [t('Files waiting'), count(spool.files)],
      [t('In use'), formatBytes(spool.bytes)],
      [t('Dropped clicks'), count(spool.dropped_clicks)],
    ]),
    clock.status !== 'ok' &&
      tierCard(t('Clock'), clock.status, [
        [t('Seconds ahead'), clock.status === 'skewed' && count(clock.skew_seconds)],
      ]),
  ];
}

/** @param {NodeReport} node */
function answersCard({ requests = 0, memory, copy, redis, store }) {
  const answers = [
    { name: t('Shared memory'), clicks: memory.requests ?? 0 },
    { name: t('Copy on disk'), clicks: copy.requests ?? 0 },
    { name: 'Redis', clicks: redis.requests ?? 0 },
    { name: t('Store'), clicks: store.requests ?? 0 },
  ];
  const rest = answers.reduce((left, { clicks }) => left - clicks, requests);
  answers.push({ name: t('No tier: unknown, invalid or refused'), clicks: rest });
  return rankingCard(
    t('Answered by'),
    answers.filter(({ clicks }) => clicks > 0),
    requests,
  );
}

/** @param {NodeReport} node */
function nodeReport(node) {
  const { requests, memory } = node;
  const troubles = [
    node.status === 'down' && t('This node can serve no links.'),
    ...node.conditions.map((name) => translateWord(conditions, name)),
    requests === undefined && t('The other figures return with the store.'),
  ].filter(Boolean);
  return [
    troubles.length > 0 &&
      h(
        'ul',
        { class: 'notice' },
        troubles.map((text) => h('li', {}, text)),
      ),
    figureRow([
      [t('State'), translateWord(statuses, node.status)],
      [t('Requests since the start'), count(requests) || '–'],
      [t('Hit rate in memory'), requests ? formatShare((memory.requests ?? 0) / requests) : '–'],
      [t('Version'), node.version ?? '–'],
    ]),
    h('div', { class: 'tiers' }, tierCards(node)),
    Boolean(requests) && answersCard(node),
  ];
}

/** @param {string} cause */
const silence = (cause) => [h('p', { class: 'notice' }, cause), figureRow([[t('State'), t('Not known')]])];

/**
 * An earlier report must not outlast a failure. While the store cannot confirm that the caller is still an admin, the
 * refusal has what the health check says.
 * @param {AbortSignal} signal
 * @returns {Promise<NodeReport | string>}
 */
const fetchReport = (signal) =>
  call('GET', 'node', { signal }).catch((error) => error.problem?.health ?? describeError(error));

/** @param {PageContext} context */
export function nodePage({ signal }) {
  const part = livePart(signal, fetchReport, (report) =>
    typeof report === 'string' ? silence(report) : nodeReport(report),
  );
  return [pageHeading(t('This node'), button(t('Refresh'), part.reload)), part.element];
}
