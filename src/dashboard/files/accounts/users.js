// All users, for admins.
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement, formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { singleSignOn } from '../lib/session.js';
import { badge, button, pageHeading } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState } from '../parts/feedback.js';
import { checkbox, field, input, verbatim } from '../parts/form.js';
import { nameList } from './name_list.js';

// The owner of the admin key, who cannot be demoted, blocked or deleted.
export const builtInAdmin = 'admin';

/** @param {User} user */
export const userBadges = (user) => [
  badge(user.admin ? t('Admin') : t('User')),
  user.blocked && badge(t('Blocked'), 'bad'),
];

/** @param {User} user */
export function waysIn(user) {
  if (singleSignOn && user.name !== builtInAdmin) {
    return user.has_password ? t('Single sign-on, password or key') : t('Single sign-on or key');
  }
  return user.has_password ? t('Password or key') : t('Key only');
}

const shortestPassword = 8;

/** @param {boolean} required */
export function newPasswordInput(required) {
  const control = input('password', { type: 'password', autocomplete: 'new-password', required });
  // The attribute minlength would count an emoji twice.
  control.addEventListener('input', () => {
    const isShort = control.value !== '' && [...control.value].length < shortestPassword;
    control.setCustomValidity(isShort ? t('A password has at least 8 characters.') : '');
  });
  return control;
}

function addUser() {
  openFormDialog(
    {
      title: t('Add a user'),
      action: t('Add'),
      submit: ({ text, exact, checked }) =>
        call('POST', 'users', {
          body: { name: text('name'), password: exact('password') || undefined, admin: checked('admin') },
        }),
      done: (/** @type {User} */ user) => location.assign(addressOf('user', { name: user.name })),
    },
    field(t('Name'), input('name', { ...verbatim, required: true })),
    field(
      t('Password'),
      newPasswordInput(false),
      t('At least 8 characters. Without one, the user can sign in only with a key.'),
    ),
    checkbox(t('Admin: sees all links, and manages users and blocks'), 'admin', false),
  );
}

/** @param {PageContext} context */
export function usersPage(context) {
  /** @param {User} user */
  const row = (user) => [
    h('a', { href: addressOf('user', { name: user.name }) }, user.name),
    userBadges(user),
    waysIn(user),
    formatNumber(user.links),
    dateElement(user.created_at),
  ];
  /** @param {string} name */
  const nobodyCalled = (name) =>
    emptyState(
      'search',
      t('No user matches'),
      t('Type any part of a name.'),
      h('a', { href: addressOf('user', { name }) }, t('Look for links that a deleted user of this name has left')),
    );
  return [
    pageHeading(t('Users'), button(t('Add a user'), addUser, { icon: 'plus', kind: 'primary' })),
    ...nameList(context, {
      route: 'users',
      label: t('Search users'),
      headings: [t('Name'), t('Role'), t('Sign in with'), t('Links'), t('Created')],
      row,
      empty: (text) =>
        text
          ? nobodyCalled(text)
          : emptyState('users', t('No users yet'), t('Each user has links, stats and keys of their own.')),
    }),
  ];
}
