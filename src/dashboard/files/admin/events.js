// Who changed what, among links, accounts, blocks and webhooks, for admins.
import { scopes } from '../accounts/keys.js';
import { roleName } from '../accounts/members.js';
import { describeQuota } from '../accounts/quota.js';
import { addressOf } from '../lib/address.js';
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { changeList, fieldLabel } from '../links/changes.js';
import { pageHeading } from '../parts/controls.js';
import { emptyState } from '../parts/feedback.js';
import { pagedPart } from '../parts/paging.js';

/** @typedef {Record<string, import('../lib/language.js').Phrase>} Phrases */

/** @type {Phrases} */
export const eventTypes = {
  'link.created': 'Link created',
  'link.updated': 'Link changed',
  'link.deleted': 'Link deleted',
  'link.undeleted': 'Link undeleted',
  'link.erased': 'Link erased',
  'link.clicked': 'Link clicked',
  'user.created': 'User added',
  'user.updated': 'User changed',
  'user.deleted': 'User deleted',
  'key.created': 'Key added',
  'key.revoked': 'Key revoked',
  'team.created': 'Team added',
  'team.updated': 'Team changed',
  'team.deleted': 'Team deleted',
  'team.member_added': 'Member added',
  'team.member_updated': 'Role changed',
  'team.member_removed': 'Member removed',
  'block.created': 'Block added',
  'block.deleted': 'Block lifted',
  'webhook.created': 'Webhook added',
  'webhook.updated': 'Webhook changed',
  'webhook.deleted': 'Webhook deleted',
};

/** @type {Phrases} The fields that links do not have. */
const labels = {
  admin: 'Admin',
  blocked: 'Blocked',
  new_password: 'New password',
  quota: 'Quota',
  label: 'Label',
  scope: 'Scope',
  timed_signatures: 'Timed signatures',
  ip: 'Visitors’ addresses',
  domain: 'Destination domain',
  host: 'Receiver’s host',
  events: 'Events',
};

/** @param {string} name */
const labelOf = (name) => (Object.hasOwn(labels, name) ? t(labels[name]) : fieldLabel(name));

/**
 * @param {Changes} changes
 * @param {(name: string, value: any) => unknown} say Is not asked about null.
 * @returns {Changes}
 */
const inWords = (changes, say) =>
  Object.fromEntries(
    Object.entries(changes).map(([name, { from, to }]) => [
      name,
      { from: from && say(name, from), to: to && say(name, to) },
    ]),
  );

/**
 * @param {string} name
 * @param {any} value
 */
function settingValue(name, value) {
  if (name === 'quota') {
    return describeQuota(value);
  }
  if (name === 'events') {
    return value.map((/** @type {string} */ type) => translateWord(eventTypes, type));
  }
  return name === 'scope' ? translateWord(scopes, value) : value;
}

/** @param {StoreEvent} event */
function changesOf({ type, changes }) {
  // There the fields are the members' names.
  return type.startsWith('team.member_')
    ? changeList(
        inWords(changes, (_, role) => roleName(role)),
        String,
      )
    : changeList(inWords(changes, settingValue), labelOf);
}

/** @param {StoreEvent} event */
function subjectOf({ type, code, subject }) {
  const [kind] = type.split('.');
  if (code) {
    return h('a', { href: addressOf('link', { code }) }, code);
  }
  if (kind === 'user' || kind === 'team') {
    return h('a', { href: addressOf(kind, { name: subject }) }, subject);
  }
  if (kind === 'webhook') {
    return h('a', { href: addressOf(kind, { id: subject }) }, t('Webhook {number}', { number: subject ?? '' }));
  }
  return kind === 'key' && t('Key {number}', { number: subject ?? '' });
}

/** @param {PageContext} context */
export function eventsPage({ signal }) {
  /** @param {StoreEvent} event */
  const entry = (event) =>
    h(
      'li',
      { 'data-key': event.id },
      h(
        'header',
        {},
        h('strong', {}, translateWord(eventTypes, event.type)),
        subjectOf(event),
        h('small', {}, [formatTime(event.time), event.actor].filter(Boolean).join(' · ')),
      ),
      changesOf(event),
    );
  const list = pagedPart(signal, {
    live: true,
    async fetch(query, fetching) {
      /** @type {{ events: StoreEvent[], next_cursor: string | null }} */
      const page = await call('GET', 'events', { query, signal: fetching });
      return [page.events, page.next_cursor];
    },
    draw: (events) => h('div', { class: 'card' }, h('ol', { class: 'history' }, events.map(entry))),
    empty: () =>
      emptyState('journal', t('No events yet'), t('Each change to a link, an account or a block is listed here.')),
  });
  return [pageHeading(t('Events')), list.element];
}
