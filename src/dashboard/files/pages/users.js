// All users, for admins.
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement } from '../lib/format.js';
import { t } from '../lib/language.js';
import { badge, button, pageHeading, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState } from '../parts/feedback.js';
import { checkbox, field, input, verbatim } from '../parts/form.js';
import { pagedPart } from '../parts/paging.js';

/** @param {User} user */
export const userBadges = (user) => [
  badge(user.admin ? t('Admin') : t('User')),
  user.blocked && badge(t('Blocked'), 'bad'),
];

function addUser() {
  const password = input('password', { type: 'password', autocomplete: 'new-password' });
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
    field(t('Password'), password, t('Without one, the user can sign in only with a key.')),
    checkbox(t('Admin: sees all links, and manages users and blocks'), 'admin', false),
  );
}

/** @param {PageContext} context */
export function usersPage({ signal }) {
  /** @param {User} user */
  const row = (user) => [
    h('a', { href: addressOf('user', { name: user.name }) }, user.name),
    userBadges(user),
    user.has_password ? t('Password or key') : t('Key only'),
    dateElement(user.created_at),
  ];
  const list = pagedPart(signal, {
    async fetch(query, fetching) {
      /** @type {{ users: User[], next_cursor: string | null }} */
      const page = await call('GET', 'users', { query, signal: fetching });
      return [page.users, page.next_cursor];
    },
    draw: (users) =>
      h('div', { class: 'card' }, table([t('Name'), t('Role'), t('Sign in with'), t('Created')], users.map(row))),
    empty: () => emptyState('users', t('No users yet'), t('Each user has links, stats and keys of their own.')),
  });
  return [pageHeading(t('Users'), button(t('Add a user'), addUser, { icon: 'plus', kind: 'primary' })), list.element];
}
