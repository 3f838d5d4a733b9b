// The tiers and hit rates of the node that answers, for admins.
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatBytes, formatNumber, formatShare } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { badge, button, factList, figureRow, pageHeading } from '../parts/controls.js';
import { loadedPart } from '../parts/feedback.js';
import { rankingCard } from '../parts/report.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const statuses = {
  ok: 'Healthy',
  degraded: 'Degraded',
  down: 'Down',
  off: 'Not configured',
  starting: 'Starting',
  catching_up: 'Catching up',
  full: 'Full',
};

/** @type {Record<string, 'good' | 'bad' | 'plain' | undefined>} */
const tones = { ok: 'good', down: 'bad', full: 'bad', off: 'plain' };

/**
 * @param {string} title
 * @param {string} status
 * @param {[string, string][]} facts
 */
function tierCard(title, status, facts) {
  const heading = h(
    'div',
    { class: 'heading' },
    h('h2', {}, title),
    badge(translateWord(statuses, status), tones[status] ?? 'warn'),
  );
  const body =
    status === 'off' ? h('p', { class: 'soft' }, t('Misses in memory go straight to the store.')) : factList(facts);
  return h('section', { class: 'card', 'aria-label': title }, heading, body);
}

/** @param {NodeReport} node */
function tierCards({ memory, redis, store, spool }) {
  return [
    tierCard(t('Shared memory'), memory.status, [
      [t('Links'), formatNumber(memory.links)],
      [t('In use'), `${formatBytes(memory.used_bytes)} / ${formatBytes(memory.capacity_bytes)}`],
      [t('Evictions'), formatNumber(memory.evictions)],
    ]),
    tierCard('Redis', redis.status, [
      [t('Servers'), formatNumber(redis.servers)],
      [t('Servers down'), formatNumber(redis.servers_down)],
      [t('Errors'), formatNumber(redis.errors)],
    ]),
    tierCard(t('Store'), store.status, [
      [t('Kind'), store.kind === 'mysql' ? 'MySQL' : 'SQLite'],
      [t('Last poll'), t('{count} s ago', { count: formatNumber(store.poll_age_seconds) })],
      [t('Errors'), formatNumber(store.errors)],
    ]),
    tierCard(t('Click spool'), spool.status, [
      [t('Files waiting'), formatNumber(spool.files)],
      [t('In use'), formatBytes(spool.bytes)],
      [t('Dropped clicks'), formatNumber(spool.dropped_clicks)],
    ]),
  ];
}

/** @param {NodeReport} node */
function nodeReport(node) {
  const { requests, memory, redis, store } = node;
  const answers = [
    { name: t('Shared memory'), clicks: memory.requests },
    { name: 'Redis', clicks: redis.requests },
    { name: t('Store'), clicks: store.requests },
    {
      name: t('No tier: unknown, invalid or refused'),
      clicks: requests - memory.requests - redis.requests - store.requests,
    },
  ];
  return [
    figureRow([
      [t('State'), translateWord(statuses, node.status)],
      [t('Requests since the start'), formatNumber(requests)],
      [t('Hit rate in memory'), requests > 0 ? formatShare(memory.requests / requests) : '–'],
      [t('Version'), node.version],
    ]),
    rankingCard(
      t('Answered by'),
      answers.filter(({ clicks }) => clicks > 0),
      requests,
    ),
    h('div', { class: 'tiers' }, tierCards(node)),
  ];
}

/** @param {PageContext} context */
export function nodePage({ signal }) {
  const report = loadedPart(signal, async (loading) => nodeReport(await call('GET', 'node', { signal: loading })));
  return [pageHeading(t('This node'), button(t('Refresh'), report.reload)), report.element];
}
