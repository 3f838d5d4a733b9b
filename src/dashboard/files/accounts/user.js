// One user, or the signed-in user's own account.
import { showSpread } from '../admin/spread.js';
import { addressOf } from '../lib/address.js';
import { call, nullIfMissing, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { backLink, button, factList, pageHeading } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { attempt, livePart, loadedPart, toast } from '../parts/feedback.js';
import { field } from '../parts/form.js';
import { confirmDeletion, leftovers } from './deletion.js';
import { keysCard } from './keys.js';
import { roleName } from './members.js';
import { quotaButton, quotaFacts } from './quota.js';
import { builtInAdmin, newPasswordInput, userBadges, waysIn } from './users.js';

/**
 * @param {User} user
 * @param {() => void} onchange
 */
function setPassword(user, onchange) {
  openFormDialog(
    {
      title: t('Set a password for {name}', { name: user.name }),
      action: t('Save'),
      submit: ({ exact }) => call('PATCH', path`users/${user.name}`, { body: { password: exact('password') } }),
      done: () => {
        toast(t('Saved'));
        onchange();
      },
    },
    field(t('New password'), newPasswordInput(true), t('A password has at least 8 characters.')),
  );
}

/**
 * What an admin can do to someone else.
 * @param {User} user
 * @param {() => void} onchange
 */
function adminButtons({ name, admin, blocked }, onchange) {
  const route = path`users/${name}`;
  /**
   * @param {Partial<User>} body
   * @param {string} action
   * @param {string} title
   * @param {string} effect
   */
  function changeButton(body, action, title, effect) {
    const submit = () => call('PATCH', route, { body });
    function done() {
      onchange();
      if (body.blocked) {
        showSpread();
      }
    }
    return button(action, () =>
      openFormDialog({ title, action, dangerous: body.blocked, submit, done }, h('p', {}, effect)),
    );
  }
  const unblock = () => attempt(() => call('PATCH', route, { body: { blocked: false } }).then(onchange));
  const remove = () => attempt(() => confirmDeletion(route, () => location.replace(addressOf('users'))));
  return [
    admin
      ? changeButton(
          { admin: false },
          t('Remove admin rights'),
          t('Remove the admin rights of {name}?', { name }),
          t('They and their keys will reach only their own links and those of their teams.'),
        )
      : changeButton(
          { admin: true },
          t('Make admin'),
          t('Make {name} an admin?', { name }),
          t('They and their keys will see and change all links, and manage all users, you included.'),
        ),
    blocked
      ? button(t('Unblock'), unblock)
      : changeButton(
          { blocked: true },
          t('Block'),
          t('Block {name}?', { name }),
          t('Their keys and all their links stop working until you unblock them.'),
        ),
    button(t('Delete'), remove, { icon: 'trash' }),
  ];
}

/** @param {NamedRole} team */
const teamLine = ({ name, role }) =>
  h('div', {}, h('a', { href: addressOf('team', { name }) }, name), ' ', h('small', {}, roleName(role)));

/**
 * @param {User} user
 * @param {Caller} caller
 * @param {() => void} onchange
 */
function aboutCard(user, caller, onchange) {
  const { name } = user;
  const isSelf = name === caller.name;
  // Single sign-on adds rights and teams that are not stored.
  const { admin, teams } = isSelf && caller.signed_in_with === 'single_sign_on' ? caller : user;
  const isManaged = caller.admin && name !== builtInAdmin;
  return h(
    'section',
    { class: 'card about' },
    factList([
      [t('Name'), name],
      [t('Role'), userBadges({ ...user, admin })],
      [t('Sign in with'), waysIn(user)],
      [t('Created'), formatTime(user.created_at)],
      [t('Links'), h('a', { href: addressOf('links', { owner: name }) }, formatNumber(user.links))],
      [t('Teams'), teams.length > 0 && teams.map(teamLine)],
      ...quotaFacts(user),
    ]),
    h(
      'div',
      { class: 'actions' },
      button(t('Set a password'), () => setPassword(user, onchange)),
      isManaged && quotaButton(path`users/${name}`, user, onchange),
      isManaged && !isSelf && adminButtons(user, onchange),
    ),
  );
}

/** @param {PageContext} context */
export function userPage({ caller, query, signal }) {
  const name = query.name || caller.name;
  /** @type {HTMLElement | undefined} */
  let keys;
  /** @type {() => void} */
  const onchange = () => void profile.reload();
  const profile = livePart(
    signal,
    (loading) => call('GET', path`users/${name}`, { signal: loading }).catch(nullIfMissing),
    (/** @type {User | null} */ user) =>
      user
        ? [aboutCard(user, caller, onchange), (keys ??= keysCard(name, signal))]
        : loadedPart(signal, (loading) => leftovers(name, loading, onchange)).element,
  );
  return [
    query.name && backLink(addressOf('users'), t('Users')),
    pageHeading(query.name || t('My account')),
    profile.element,
  ];
}
