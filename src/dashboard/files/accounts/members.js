// A team's members and their roles.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { t, translatedChoices, translateWord } from '../lib/language.js';
import { singleSignOn } from '../lib/session.js';
import { button, card, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { toast } from '../parts/feedback.js';
import { field, input, select, verbatim } from '../parts/form.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const roles = { viewer: 'Viewer', editor: 'Editor', manager: 'Manager' };

/** @param {string} role */
export const roleName = (role) => translateWord(roles, role);

/**
 * @param {string} team
 * @param {NamedRole | null} member Null to add one.
 * @param {() => unknown} onchange
 */
function setMember(team, member, onchange) {
  openFormDialog(
    {
      title: member
        ? t('Role of {name} in {team}', { name: member.name, team })
        : t('Add a member to {team}', { team }),
      subject: `member ${team} ${member?.name ?? ''}`,
      action: member ? t('Save') : t('Add'),
      submit: ({ text }) =>
        call('PUT', path`teams/${team}/members/${member?.name ?? text('user')}`, {
          body: { role: text('role') },
        }).catch(
          // The name is part of the path, so the refusal names no field.
          (error) => Promise.reject(error.reason === 'no_such_user' ? Object.assign(error, { field: 'user' }) : error),
        ),
      done: () => {
        toast(t('Saved'));
        onchange();
      },
    },
    // A browser would take `..` in a path for the folder above.
    !member && field(t('Name'), input('user', { ...verbatim, required: true, pattern: '\\s*[^.\\s].*' })),
    field(
      t('Role'),
      select('role', translatedChoices(roles), member?.role ?? 'editor'),
      t('A viewer sees the team’s links. An editor also changes them. A manager also sets the members.'),
    ),
  );
}

/**
 * @param {Team} team
 * @param {Caller} caller
 * @param {() => unknown} onchange
 */
export function membersCard({ name: team, members }, caller, onchange) {
  const manages = caller.admin || caller.teams.some(({ name, role }) => name === team && role === 'manager');

  /** @param {NamedRole} member */
  function removalButton({ name }) {
    const isSelf = name === caller.name;
    const action = isSelf ? t('Leave') : t('Remove');
    const remove = () =>
      openFormDialog(
        {
          title: isSelf ? t('Leave {team}?', { team }) : t('Remove {name} from {team}?', { name, team }),
          action,
          dangerous: true,
          submit: () => call('DELETE', path`teams/${team}/members/${name}`),
          done: isSelf && !caller.admin ? () => location.replace(addressOf('teams')) : onchange,
        },
        h('p', {}, t('The team keeps all its links. Access to them ends at once.')),
      );
    return (manages || isSelf) && button(action, remove);
  }

  /** @param {NamedRole} member */
  const row = (member) => [
    caller.admin ? h('a', { href: addressOf('user', { name: member.name }) }, member.name) : member.name,
    roleName(member.role),
    h(
      'div',
      { class: 'actions' },
      manages && button(t('Change the role'), () => setMember(team, member, onchange)),
      removalButton(member),
    ),
  ];
  const add = button(t('Add a member'), () => setMember(team, null, onchange), { icon: 'plus', kind: 'primary' });
  return card(
    t('Members'),
    members.length > 0
      ? table([t('Name'), t('Role'), ''], members.map(row))
      : h('p', { class: 'soft' }, t('No members yet.')),
    singleSignOn && h('p', { class: 'soft' }, t('Those who are members through single sign-on are not listed.')),
    manages && h('div', { class: 'actions' }, add),
  );
}
