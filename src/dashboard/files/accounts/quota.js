// The quota of a key, a user or a team: its inputs, and how much of it is used.
import { call } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t, translatedChoices, translateWord } from '../lib/language.js';
import { badge, button } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { toast } from '../parts/feedback.js';
import { field, input, select } from '../parts/form.js';

/** @import { Child } from '../lib/dom.js' */

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const periods = { minute: 'per minute', hour: 'per hour', day: 'per day', month: 'per month' };

/** @param {Quota} quota */
export function describeQuota({ creates, redirects, period }) {
  const limits = [
    typeof creates === 'number' && `${t('New links')} ${formatNumber(creates)}`,
    typeof redirects === 'number' && `${t('Redirects')} ${formatNumber(redirects)}`,
  ];
  return [...limits, translateWord(periods, period)].filter(Boolean).join(' · ');
}

/**
 * @param {QuotaHolder} holder
 * @param {'creates' | 'redirects'} kind
 */
export function quotaUse({ quota, usage }, kind) {
  const limit = quota?.[kind];
  if (!quota || typeof limit !== 'number') {
    return t('No limit');
  }
  const used = usage?.[kind] ?? 0;
  const text = `${formatNumber(used)} / ${formatNumber(limit)} ${translateWord(periods, quota.period)}`;
  const bar = h('progress', { value: used, max: limit, 'aria-label': text });
  return [text, used < limit ? bar : h('div', {}, badge(t('Quota spent'), 'bad'))];
}

/**
 * @param {QuotaHolder} holder
 * @returns {[string, Child][]}
 */
export const quotaFacts = (holder) =>
  holder.usage
    ? [
        [t('New links'), quotaUse(holder, 'creates')],
        [t('Redirects'), quotaUse(holder, 'redirects')],
        [t('Counted anew from'), formatTime(holder.usage.resets_at)],
      ]
    : [[t('Quota'), t('No limit')]];

/** @param {Quota | null} [quota] */
export function quotaFields(quota) {
  const number = { type: 'number', placeholder: t('No limit') };
  return h(
    'div',
    { class: 'conditions' },
    field(t('New links'), input('quota.creates', { ...number, min: 0, value: quota?.creates })),
    field(t('Redirects'), input('quota.redirects', { ...number, min: 1, value: quota?.redirects })),
    field(t('Period'), select('quota.period', translatedChoices(periods), quota?.period ?? 'day')),
  );
}

/** @param {import('../parts/form.js').Values} values */
export function quotaIn({ number, text }) {
  const [creates, redirects] = [number('quota.creates'), number('quota.redirects')];
  return creates === null && redirects === null ? null : { creates, redirects, period: text('quota.period') };
}

/**
 * @param {string} route Of the user or the team.
 * @param {Owner} owner
 * @param {() => unknown} onchange
 */
export function quotaButton(route, owner, onchange) {
  const edit = () =>
    openFormDialog(
      {
        title: t('Quota of {name}', { name: owner.name }),
        action: t('Save'),
        submit: (values) => call('PATCH', route, { body: { quota: quotaIn(values) } }),
        done: () => {
          toast(t('Saved'));
          onchange();
        },
      },
      h('p', {}, t('Periods follow the calendar in UTC. Leave both numbers empty for no quota.')),
      quotaFields(owner.quota),
    );
  return button(t('Set a quota'), edit);
}
