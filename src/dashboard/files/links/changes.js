// A link's fields in words, and what an event has changed.
import { h } from '../lib/dom.js';
import { formatShare, formatTime } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { deviceChoices } from './rules_editor.js';

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const labels = {
  code: 'Code',
  url: 'Destination',
  owner: 'Owner',
  title: 'Title',
  tags: 'Tags',
  campaign: 'Campaign',
  channel: 'Channel',
  external_id: 'External id',
  enabled: 'Enabled',
  taken_down: 'Taken down',
  starts_at: 'Starts',
  expires_at: 'Expires',
  max_clicks: 'Click limit',
  expired_url: 'Afterwards, send to',
  has_password: 'Password',
  viewers: 'Only for these users',
  confirm: 'Asks first',
  redirect_status: 'Redirect status',
  forward_query: 'Passes the query on',
  merge_query: 'Merges the query',
  ignore_case: 'Matches in any case',
  preview: 'Preview card',
  rules: 'Routing rules',
  created_at: 'Created',
  reason: 'Reason',
};

/** @param {string} name As the API has it. */
export const fieldLabel = (name) => translateWord(labels, name);

/** @param {Rule} rule */
export function describeRule({ if: conditions = {}, url, split = [] }) {
  const { device, language, country } = conditions;
  const given = [
    device && `${t('Device')} ${new Map(deviceChoices()).get(device)}`,
    language && `${t('Language')} ${language}`,
    country && `${t('Country')} ${country}`,
  ];
  const total = split.reduce((sum, { weight }) => sum + weight, 0);
  const targets = url ?? split.map((target) => `${target.url} (${formatShare(target.weight / total)})`).join(', ');
  return `${given.filter(Boolean).join(' · ') || t('Everyone')} → ${targets}`;
}

/**
 * Empty for a field that is not set.
 * @param {string} name
 * @param {any} value
 * @returns {string}
 */
export function describeValue(name, value) {
  if (value === null || value === undefined) {
    return '';
  }
  if (typeof value === 'boolean') {
    return value ? t('Yes') : t('No');
  }
  if (Array.isArray(value)) {
    return name === 'rules' ? value.map(describeRule).join('\n') : value.join(', ');
  }
  if (typeof value === 'object') {
    const parts = Object.entries(value).filter(([, part]) => part !== null);
    return parts.map(([key, part]) => (name === 'preview' ? part : `${key}: ${describeValue(key, part)}`)).join('\n');
  }
  return name.endsWith('_at') ? formatTime(value) : String(value);
}

/**
 * @param {Changes} changes
 * @param {(name: string) => string} [labelOf]
 */
export function changeList(changes, labelOf = fieldLabel) {
  const rows = Object.entries(changes).map(([name, { from, to }]) => {
    const [before, after] = [from, to].map((value) => describeValue(name, value));
    // History holds no password, so a new one goes from true to true.
    const shown =
      name === 'has_password' && from && to
        ? t('Changed')
        : [before && h('del', {}, before), before && after && ' → ', after && h('ins', {}, after)];
    return h('div', {}, h('dt', {}, labelOf(name)), h('dd', {}, shown));
  });
  return h('dl', { class: 'changes' }, rows);
}
