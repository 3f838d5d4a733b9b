// All nodes and edges of the store, for admins.
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatBytes, formatNumber, formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { badge, button, figureRow, pageHeading, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { livePart, toast } from '../parts/feedback.js';
import { showSpreadAmong } from './spread.js';

/** @type {Record<FleetNode['status'], [import('../lib/language.js').Phrase, 'good' | 'warn' | 'bad']>} */
const statuses = { lost: ['Lost', 'bad'], behind: ['Behind', 'warn'], ok: ['Healthy', 'good'] };

/** @param {FleetNode} node */
function copySize({ copy: { links, complete } }) {
  if (complete) {
    return formatNumber(links);
  }
  return links > 0 ? t('{count}, not all', { count: formatNumber(links) }) : t('No copy');
}

/** @param {PageContext} context */
export function fleetPage({ signal }) {
  /** @type {FleetNode[]} */
  let nodes = [];

  /** @param {FleetNode} node */
  const forget = ({ id, name }) =>
    openFormDialog(
      {
        title: t('Forget {name}?', { name }),
        action: t('Forget'),
        dangerous: true,
        submit: () => call('DELETE', path`nodes/${id}`),
        done: () => toast(t('Forgotten')),
      },
      h('p', {}, t('Do this only if the node is gone for good. One that is merely cut off may still serve old links.')),
    );
  /** @param {FleetNode} node */
  const row = (node) => [
    h('span', { title: node.id }, node.name),
    badge(t(statuses[node.status][0]), statuses[node.status][1]),
    node.kind === 'edge' ? t('Edge') : t('With a store'),
    node.version,
    formatTime(node.last_seen),
    copySize(node),
    formatBytes(node.spool_bytes),
    node.status === 'lost' && button(t('Forget'), () => forget(node)),
  ];
  const headings = [
    t('Node'),
    t('State'),
    t('Kind'),
    t('Version'),
    t('Last seen'),
    t('Links on disk'),
    t('Click spool'),
    '',
  ];
  const list = livePart(
    signal,
    (loading) => call('GET', 'nodes', { signal: loading }),
    (reply) => {
      ({ nodes } = reply);
      const groups = Object.entries(statuses).map(([status, [label]]) => ({
        label: t(label),
        members: nodes.filter((node) => node.status === status),
      }));
      return [
        figureRow(groups.map(({ label, members }) => [label, formatNumber(members.length)])),
        h('div', { class: 'card roomy' }, table(headings, groups.flatMap(({ members }) => members).map(row))),
        h(
          'p',
          { class: 'soft' },
          t('A node is behind if it lacks a change after 10 seconds, and lost after 15 seconds of silence.'),
        ),
      ];
    },
  );
  return [
    pageHeading(
      t('Fleet'),
      button(t('Check the latest changes'), () => showSpreadAmong(nodes)),
    ),
    list.element,
  ];
}
