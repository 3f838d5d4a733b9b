// Deleting a user or a team, which asks where their links go.
import { showSpread } from '../admin/spread.js';
import { addressOf } from '../lib/address.js';
import { call, nullIfMissing, path } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { session } from '../lib/session.js';
import { card, submitButton } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState, toast } from '../parts/feedback.js';
import { field, form, input, select, verbatim } from '../parts/form.js';

/**
 * The inputs that say where links go, and the call that sends them there.
 * @param {string} route Of the user or the team.
 * @param {boolean} mayKeep
 */
function linkFate(route, mayKeep) {
  const fate = select('links', [
    ['', t('Choose…')],
    ['hand_over', t('Hand them over')],
    ['delete', t('Delete them')],
  ]);
  fate.required = true;
  if (mayKeep) {
    fate.append(h('option', { value: 'keep' }, t('Keep them working, for only admins to manage')));
  }
  const heir = input('links_to', verbatim);
  const heirField = field(t('New owner'), heir, t('A user or a team.'));
  const progress = h('p', { class: 'soft', role: 'status' });
  function showHeir() {
    heir.required = fate.value === 'hand_over';
    heirField.hidden = !heir.required;
  }
  fate.addEventListener('change', showHeir);
  showHeir();

  async function submit() {
    const query = heir.required ? { links_to: heir.value.trim() } : { links: fate.value };
    // A call stops after some time, and says how many links are left.
    for (let rest; (rest = await call('DELETE', route, { query }));) {
      fill(progress, t('Links left: {count}', { count: formatNumber(rest.links_left) }));
    }
    if (query.links === 'delete') {
      showSpread();
    }
  }
  return { fields: [field(t('The links'), fate), heirField, progress], submit };
}

/**
 * @param {string} route Of the user or the team.
 * @param {() => unknown} done
 */
export async function confirmDeletion(route, done) {
  /** @type {User | Team} */
  const owner = await call('GET', route);
  const { name, links } = owner;
  const isTeam = 'members' in owner;
  const fate = links > 0 ? linkFate(route, !isTeam && !owner.blocked) : null;
  const count =
    links === 1
      ? t('{name} has 1 link.', { name })
      : t('{name} has {count} links.', { name, count: formatNumber(links) });
  openFormDialog(
    {
      title: t('Delete {name}?', { name }),
      action: t('Delete'),
      dangerous: true,
      submit: fate?.submit ?? (() => call('DELETE', route)),
      done,
    },
    h('p', {}, h('strong', {}, fate ? count : t('{name} has no links.', { name }))),
    fate &&
      !isTeam &&
      owner.blocked &&
      h('p', {}, t('The links are blocked with their owner, and work again if you hand them over.')),
    fate?.fields,
    h(
      'p',
      {},
      isTeam
        ? t('The members keep their accounts. The name can never be used again.')
        : t('The user’s keys are revoked. The name can never be used again.'),
    ),
  );
}

/**
 * In place of a user who does not exist: the links that were kept when they were deleted, and a way to pass those on.
 * @param {string} name
 * @param {AbortSignal} signal
 * @param {() => void} onchange
 */
export async function leftovers(name, signal, onchange) {
  if (await call('GET', path`teams/${name}`, { signal }).catch(nullIfMissing)) {
    location.replace(addressOf('team', { name }));
    return null;
  }
  /** @type {{ links: Link[] }[]} */
  const pages = await Promise.all(
    session.domains.map(({ namespace }) =>
      call('GET', 'links', { query: { namespace, owner: name, limit: 1 }, signal }),
    ),
  );
  if (pages.every(({ links }) => links.length === 0)) {
    return emptyState('users', t('There is no such user'), t('No links are left under this name.'));
  }
  const fate = linkFate(path`users/${name}`, false);
  async function submit() {
    await fate.submit();
    toast(t('Saved'));
    onchange();
  }
  return card(
    t('This user was deleted, and has left links'),
    h('p', {}, t('If the user was blocked, so are the links, until you hand them over.')),
    h('a', { href: addressOf('links', { owner: name }) }, t('Show them')),
    form(submit, h('div', { class: 'fields' }, fate.fields), h('div', { class: 'actions' }, submitButton(t('Save')))),
  );
}
