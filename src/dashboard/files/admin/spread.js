// After a takedown: which nodes have it, and which still send visitors on.
import { call } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { session } from '../lib/session.js';
import { badge, iconButton } from '../parts/controls.js';
import { describeError } from '../parts/feedback.js';

const syncSeconds = 1;
const pause = 2000;
const mostNames = 30;

let shown = new AbortController();

export const hideSpread = () => shown.abort();

/**
 * @param {string} label
 * @param {string[]} names
 * @param {'good' | 'bad'} tone
 */
function nodeGroup(label, names, tone) {
  const rest = names.length - mostNames;
  const badges = names.slice(0, mostNames).map((name) => badge(name, tone));
  const more = rest > 0 && t('and {count} more', { count: rest });
  return names.length > 0 && h('div', { role: 'group', 'aria-label': label }, h('small', {}, label), badges, more);
}

/**
 * @param {string[]} all
 * @param {string[]} missing
 */
function report(all, missing) {
  // Nodes may share a name.
  const having = [...all];
  missing.forEach((name) => having.includes(name) && having.splice(having.indexOf(name), 1));
  const counts = { count: having.length, total: having.length + missing.length };
  return [
    h(
      'strong',
      {},
      missing.length > 0 ? t('{count} of {total} nodes have the change', counts) : t('Every node has the change'),
    ),
    nodeGroup(t('Not yet, and may still answer the old way'), missing, 'bad'),
    nodeGroup(t('Up to date'), having, 'good'),
  ];
}

/**
 * @param {FleetNode[]} nodes
 * @param {HTMLElement} place
 * @param {AbortSignal} signal
 */
async function follow(nodes, place, signal) {
  /** @type {string[] | undefined} */
  let missing;
  /** @type {string[] | undefined} */
  let names;
  while (!signal.aborted && missing?.length !== 0) {
    try {
      /** @type {{ waiting_for: string[] }} */
      const { waiting_for: late } = await call('POST', 'sync', { body: { timeout: syncSeconds }, signal });
      // A later call also waits for later changes.
      missing = late.filter((name) => missing?.includes(name) ?? true);
      // A lost node that is no longer waited for serves nothing, which is not to say that it has the change.
      names ??= nodes.filter(({ name, status }) => status !== 'lost' || late.includes(name)).map(({ name }) => name);
      fill(place, ...report(names, missing));
    } catch (error) {
      fill(place, h('strong', {}, t('It is not known which nodes have the change')), describeError(error));
    }
    await new Promise((resolve) => setTimeout(resolve, pause));
  }
}

/**
 * Shows a panel that outlasts the page, and asks until every node has all changes so far.
 * @param {FleetNode[]} nodes
 */
export function showSpreadAmong(nodes) {
  hideSpread();
  shown = new AbortController();
  const place = h('div', { role: 'status' }, t('Asking the nodes…'));
  const close = iconButton('close', t('Close'), hideSpread);
  const panel = h('section', { class: 'card spread', 'aria-label': t('The change on each node') }, place, close);
  document.body.append(panel);
  shown.signal.addEventListener('abort', () => panel.remove());
  follow(nodes, place, shown.signal);
}

/** Does nothing where there is one node, or for a caller who may not see the nodes. */
export async function showSpread() {
  if (session.caller?.admin && session.caller.scope !== 'links') {
    const { nodes } = await call('GET', 'nodes').catch(() => ({ nodes: [] }));
    if (nodes.length > 1) {
      showSpreadAmong(nodes);
    }
  }
}
