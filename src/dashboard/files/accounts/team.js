// One team.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { checkSession } from '../lib/session.js';
import { backLink, button, factList, pageHeading } from '../parts/controls.js';
import { attempt, livePart } from '../parts/feedback.js';
import { confirmDeletion } from './deletion.js';
import { membersCard } from './members.js';
import { quotaButton, quotaFacts } from './quota.js';

/** @param {PageContext} context */
export function teamPage({ caller, query: { name = '' }, signal }) {
  const route = path`teams/${name}`;
  const remove = () => attempt(() => confirmDeletion(route, () => location.replace(addressOf('teams'))));
  /** @type {() => void} */
  const onchange = () => void part.reload();

  /** @param {AbortSignal} loading */
  async function load(loading) {
    // The caller's role may be what has changed.
    const [team] = await Promise.all([call('GET', route, { signal: loading }), checkSession()]);
    return team;
  }
  const part = livePart(signal, load, (/** @type {Team} */ team) => {
    const about = h(
      'section',
      { class: 'card about' },
      factList([
        [t('Links'), h('a', { href: addressOf('links', { owner: name }) }, formatNumber(team.links))],
        [t('Created'), formatTime(team.created_at)],
        ...quotaFacts(team),
      ]),
      caller.admin &&
        h(
          'div',
          { class: 'actions' },
          quotaButton(route, team, onchange),
          button(t('Delete'), remove, { icon: 'trash' }),
        ),
    );
    return [about, membersCard(team, caller, onchange)];
  });
  return [backLink(addressOf('teams'), t('Teams')), pageHeading(name), part.element];
}
