// A user's API keys, with their quotas and how much of them is used.
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement, formatNumber } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { button, card, table } from './controls.js';
import { openDialog, openFormDialog } from './dialog.js';
import { copyText, loadedPart, toast } from './feedback.js';
import { field, input, select } from './form.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const periods = { minute: 'per minute', hour: 'per hour', day: 'per day', month: 'per month' };

/** @param {ApiKey} key */
const keyName = (key) => key.label ?? t('Key {number}', { number: key.id });

/**
 * @param {ApiKey} key
 * @param {'creates' | 'redirects'} kind
 */
function quotaCell({ quota, usage }, kind) {
  const limit = quota?.[kind];
  if (!quota || typeof limit !== 'number') {
    return t('No limit');
  }
  const used = usage?.[kind] ?? 0;
  const text = `${formatNumber(used)} / ${formatNumber(limit)} ${translateWord(periods, quota.period)}`;
  return [text, h('progress', { value: used, max: limit, 'aria-label': text })];
}

/** @param {string} secret */
function showNewKey(secret) {
  const dialog = openDialog(
    t('Your new key'),
    h('p', {}, t('Copy it now. It will not be shown again.')),
    h('code', { class: 'secret' }, secret),
    h(
      'div',
      { class: 'actions' },
      button(t('Copy'), () => copyText(secret), { icon: 'copy', kind: 'primary' }),
      button(t('Done'), () => dialog.close()),
    ),
  );
}

/**
 * @param {string} user
 * @param {() => void} onchange
 */
function addKey(user, onchange) {
  /** @param {import('./form.js').Values} values */
  function submit({ text, number }) {
    const quota = {
      creates: number('quota.creates'),
      redirects: number('quota.redirects'),
      period: text('quota.period'),
    };
    const body = {
      label: text('label') || null,
      expires_at: text('expires_at') ? new Date(text('expires_at')).toISOString() : null,
      quota: quota.creates === null && quota.redirects === null ? null : quota,
    };
    return call('POST', path`users/${user}/keys`, { body });
  }
  /** @param {{ key: string }} created */
  function done({ key }) {
    showNewKey(key);
    onchange();
  }
  const choices = Object.entries(periods).map(
    ([value, phrase]) => /** @type {[string, string]} */ ([value, t(phrase)]),
  );
  openFormDialog(
    { title: t('Add a key'), action: t('Add'), submit, done },
    field(t('Label'), input('label')),
    field(t('Expires'), input('expires_at', { type: 'datetime-local', max: '9999-12-30T23:59' })),
    h(
      'fieldset',
      {},
      h('legend', {}, t('Quota')),
      h(
        'div',
        { class: 'conditions' },
        field(t('New links'), input('quota.creates', { type: 'number', min: 0, placeholder: t('No limit') })),
        field(t('Redirects'), input('quota.redirects', { type: 'number', min: 1, placeholder: t('No limit') })),
        field(t('Period'), select('quota.period', choices, 'day')),
      ),
    ),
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
        done: () => {
          toast(t('Revoked'));
          list.reload();
        },
      },
      h('p', {}, t('Whatever uses this key loses access at once.')),
    );
  /** @param {ApiKey} key */
  const row = (key) => [
    keyName(key),
    quotaCell(key, 'creates'),
    quotaCell(key, 'redirects'),
    dateElement(key.created_at),
    key.expires_at ? dateElement(key.expires_at) : t('Never'),
    button(t('Revoke'), () => revoke(key)),
  ];
  const list = loadedPart(signal, async (loading) => {
    /** @type {{ keys: ApiKey[] }} */
    const { keys } = await call('GET', path`users/${user}/keys`, { signal: loading });
    return keys.length > 0
      ? table([t('Label'), t('New links'), t('Redirects'), t('Created'), t('Expires'), ''], keys.map(row))
      : h('p', { class: 'soft' }, t('No keys yet. A key lets a program use the API.'));
  });
  const add = button(t('Add a key'), () => addKey(user, list.reload), { icon: 'plus', kind: 'primary' });
  return card(t('API keys'), list.element, h('div', { class: 'actions' }, add));
}
