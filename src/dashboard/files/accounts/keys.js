// A user's API keys, with their scopes and quotas.
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement } from '../lib/format.js';
import { t, translatedChoices, translateWord } from '../lib/language.js';
import { fromLocalTime, timeInput } from '../links/options.js';
import { button, card, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { livePart, toast } from '../parts/feedback.js';
import { field, input, select } from '../parts/form.js';
import { showSecret } from '../parts/secret.js';
import { quotaFields, quotaIn, quotaUse } from './quota.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
export const scopes = {
  all: 'Everything',
  links: 'Links, but no accounts',
  read: 'Reading only',
  create: 'New links only',
};

/** @param {ApiKey} key */
const keyName = (key) => key.label ?? t('Key {number}', { number: key.id });

/**
 * @param {string} user
 * @param {() => void} onchange
 */
function addKey(user, onchange) {
  /** @param {import('../parts/form.js').Values} values */
  function submit(values) {
    const { text } = values;
    const body = {
      label: text('label') || null,
      expires_at: fromLocalTime(text('expires_at')),
      scope: text('scope'),
      quota: quotaIn(values),
    };
    return call('POST', path`users/${user}/keys`, { body });
  }
  /** @param {{ key: string }} created */
  function done({ key }) {
    showSecret(t('Your new key'), key);
    onchange();
  }
  openFormDialog(
    { title: t('Add a key'), action: t('Add'), submit, done },
    field(t('Label'), input('label')),
    field(t('Scope'), select('scope', translatedChoices(scopes)), t('A key never allows more than its user may do.')),
    field(t('Expires'), timeInput('expires_at'), t('In your time zone.')),
    h('fieldset', {}, h('legend', {}, t('Quota')), quotaFields()),
  );
}

/**
 * @param {string} user
 * @param {AbortSignal} signal
 */
export function keysCard(user, signal) {
  /** @param {ApiKey} key */
  const revoke = (key) =>
    openFormDialog(
      {
        title: t('Revoke {name}?', { name: keyName(key) }),
        action: t('Revoke'),
        dangerous: true,
        submit: () => call('DELETE', path`users/${user}/keys/${key.id}`),
        done: () => toast(t('Revoked')),
      },
      h('p', {}, t('Whatever uses this key loses access at once.')),
    );
  /** @param {ApiKey} key */
  const row = (key) => [
    keyName(key),
    translateWord(scopes, key.scope),
    quotaUse(key, 'creates'),
    quotaUse(key, 'redirects'),
    dateElement(key.created_at),
    key.expires_at ? dateElement(key.expires_at) : t('Never'),
    button(t('Revoke'), () => revoke(key)),
  ];
  const headings = [t('Label'), t('Scope'), t('New links'), t('Redirects'), t('Created'), t('Expires'), ''];
  const list = livePart(
    signal,
    (loading) => call('GET', path`users/${user}/keys`, { signal: loading }),
    (/** @type {{ keys: ApiKey[] }} */ { keys }) =>
      keys.length > 0
        ? table(headings, keys.map(row))
        : h('p', { class: 'soft' }, t('No keys yet. A key lets a program use the API.')),
  );
  const add = button(t('Add a key'), () => addKey(user, list.reload), { icon: 'plus', kind: 'primary' });
  return card(t('API keys'), list.element, h('div', { class: 'actions' }, add));
}
