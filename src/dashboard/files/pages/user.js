// One user, or the signed-in user's own account.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime } from '../lib/format.js';
import { t } from '../lib/language.js';
import { backLink, button, factList, pageHeading } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { attempt, loadedPart, toast } from '../parts/feedback.js';
import { field, input } from '../parts/form.js';
import { keysCard } from '../parts/keys.js';
import { userBadges } from './users.js';

// The owner of the admin key, who cannot be demoted, blocked or deleted.
const builtInAdmin = 'admin';

/**
 * @param {User} user
 * @param {() => void} onchange
 */
function setPassword(user, onchange) {
  openFormDialog(
    {
      title: t('Set a password'),
      action: t('Save'),
      submit: ({ exact }) => call('PATCH', path`users/${user.name}`, { body: { password: exact('password') } }),
      done: () => {
        toast(t('Saved'));
        onchange();
      },
    },
    field(t('New password'), input('password', { type: 'password', autocomplete: 'new-password', required: true })),
  );
}

/**
 * What an admin can do to someone else.
 * @param {User} user
 * @param {() => void} onchange
 */
function adminButtons(user, onchange) {
  /** @param {Partial<User>} body */
  const patch = (body) => call('PATCH', path`users/${user.name}`, { body });
  /** @param {Partial<User>} body */
  const changing = (body) => () => attempt(() => patch(body).then(onchange));
  const block = () =>
    openFormDialog(
      {
        title: t('Block {name}?', { name: user.name }),
        action: t('Block'),
        dangerous: true,
        submit: () => patch({ blocked: true }),
        done: onchange,
      },
      h('p', {}, t('Their keys and all their links stop working until you unblock them.')),
    );
  const remove = () =>
    openFormDialog(
      {
        title: t('Delete {name}?', { name: user.name }),
        action: t('Delete'),
        dangerous: true,
        submit: () => call('DELETE', path`users/${user.name}`),
        done: () => location.replace(addressOf('users')),
      },
      h('p', {}, t('Their keys are revoked and their links stay. The name can never be used again.')),
    );
  return [
    button(user.admin ? t('Remove admin rights') : t('Make admin'), changing({ admin: !user.admin })),
    user.blocked ? button(t('Unblock'), changing({ blocked: false })) : button(t('Block'), block),
    button(t('Delete'), remove, { icon: 'trash' }),
  ];
}

/** @param {PageContext} context */
export function userPage({ caller, query, signal }) {
  const name = query.name || caller.name;
  const profile = loadedPart(signal, async (loading) => {
    /** @type {User} */
    const user = await call('GET', path`users/${name}`, { signal: loading });
    const onchange = () => void profile.reload();
    return h(
      'section',
      { class: 'card about' },
      factList([
        [t('Name'), user.name],
        [t('Role'), userBadges(user)],
        [t('Sign in with'), user.has_password ? t('Password or key') : t('Key only')],
        [t('Created'), formatTime(user.created_at)],
        [t('Links'), caller.admin && h('a', { href: addressOf('links', { owner: name }) }, t('Show them'))],
      ]),
      h(
        'div',
        { class: 'actions' },
        button(t('Set a password'), () => setPassword(user, onchange)),
        caller.admin && ![caller.name, builtInAdmin].includes(name) && adminButtons(user, onchange),
      ),
    );
  });
  return [
    query.name && backLink(addressOf('users'), t('Users')),
    pageHeading(query.name || t('My account')),
    profile.element,
    keysCard(name, signal),
  ];
}
