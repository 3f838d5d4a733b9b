// The caller's teams, or for an admin all.
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement, formatNumber } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, pageHeading } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState } from '../parts/feedback.js';
import { field, input, verbatim } from '../parts/form.js';
import { roleName } from './members.js';
import { nameList } from './name_list.js';

function addTeam() {
  openFormDialog(
    {
      title: t('Add a team'),
      action: t('Add'),
      submit: ({ text }) => call('POST', 'teams', { body: { name: text('name') } }),
      done: (/** @type {Team} */ team) => location.assign(addressOf('team', { name: team.name })),
    },
    field(
      t('Team name'),
      input('name', { ...verbatim, required: true }),
      t('Latin letters, digits and . _ - @ +. It cannot be changed later.'),
    ),
  );
}

/** @param {PageContext} context */
export function teamsPage(context) {
  const { caller } = context;
  /** @param {Team} team */
  function row({ name, members, links, created_at: created }) {
    const own =
      members.find((member) => member.name === caller.name) ?? caller.teams.find((team) => team.name === name);
    return [
      h('a', { href: addressOf('team', { name }) }, name),
      own && roleName(own.role),
      formatNumber(members.length),
      formatNumber(links),
      dateElement(created),
    ];
  }
  const advice = caller.admin
    ? t('A team owns links, and its members share them.')
    : t('An admin, or a team’s manager, can add you to one.');
  return [
    pageHeading(t('Teams'), caller.admin && button(t('Add a team'), addTeam, { icon: 'plus', kind: 'primary' })),
    ...nameList(context, {
      route: 'teams',
      label: t('Search teams'),
      headings: [t('Team'), t('Your role'), t('Members'), t('Links'), t('Created')],
      row,
      empty: (text) =>
        text
          ? emptyState('search', t('No team matches'), t('Type any part of a name.'))
          : emptyState('team', t('No teams yet'), advice),
    }),
  ];
}
