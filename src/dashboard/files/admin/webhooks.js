// All webhooks, and the form for one, for admins.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { badge, button, pageHeading, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState, livePart } from '../parts/feedback.js';
import { checkbox, field, input, verbatim } from '../parts/form.js';
import { showSecret } from '../parts/secret.js';
import { eventTypes } from './events.js';

const types = ['link.created', 'link.updated', 'link.deleted', 'link.undeleted', 'link.clicked'];

/** @type {Record<Webhook['state'], [import('../lib/language.js').Phrase, 'good' | 'warn' | 'bad']>} */
const states = { ok: ['Healthy', 'good'], failing: ['Failing', 'bad'], paused: ['Paused', 'warn'] };

/** @param {Webhook} webhook */
export const stateBadge = ({ state }) => badge(t(states[state][0]), states[state][1]);

/** @param {Webhook} webhook */
export const eventBadges = ({ events }) =>
  h(
    'div',
    { class: 'badges' },
    events.map((type) => badge(translateWord(eventTypes, type))),
  );

/**
 * Its URL, without the password that it may hold.
 * @param {Webhook} webhook
 */
export const receiverOf = ({ url }) => url.replace(/^(\w+:\/\/[^/:]*):[^/]*@/, '$1:•••@');

/**
 * @param {Webhook | null} webhook Null to add one.
 * @param {(saved: Webhook) => unknown} done
 */
export function editWebhook(webhook, done) {
  /** @param {import('../parts/form.js').Values} values */
  async function submit({ text, checked }) {
    const body = { url: text('url'), events: types.filter(checked) };
    if (body.events.length === 0) {
      throw new Error(t('Choose at least one event.'));
    }
    return webhook ? call('PATCH', path`webhooks/${webhook.id}`, { body }) : call('POST', 'webhooks', { body });
  }
  const boxes = types.map((type) =>
    checkbox(translateWord(eventTypes, type), type, webhook?.events.includes(type) ?? true),
  );
  openFormDialog(
    {
      title: webhook ? t('Edit webhook {number}', { number: webhook.id }) : t('Add a webhook'),
      action: webhook ? t('Save') : t('Add'),
      submit,
      done,
    },
    field(t('Receiver’s URL'), input('url', { ...verbatim, inputmode: 'url', required: true, value: webhook?.url })),
    h('fieldset', { class: 'checks' }, h('legend', {}, t('Events')), boxes),
  );
}

/** @param {PageContext} context */
export function webhooksPage({ signal }) {
  /** @param {Webhook} webhook */
  const row = (webhook) => [
    h('a', { href: addressOf('webhook', { id: webhook.id }) }, receiverOf(webhook)),
    stateBadge(webhook),
    eventBadges(webhook),
    ...[webhook.backlog, webhook.delivered, webhook.failed].map(formatNumber),
  ];
  const headings = [t('Receiver’s URL'), t('State'), t('Events'), t('Waiting'), t('Delivered'), t('Failed attempts')];
  const list = livePart(
    signal,
    (loading) => call('GET', 'webhooks', { signal: loading }),
    (/** @type {{ webhooks: Webhook[] }} */ { webhooks }) =>
      webhooks.length > 0
        ? h('div', { class: 'card roomy' }, table(headings, webhooks.map(row)))
        : emptyState(
            'send',
            t('No webhooks yet'),
            t('A webhook tells another system of changes to links, and of clicks.'),
          ),
  );
  const add = () =>
    editWebhook(null, ({ secret = '' }) => {
      showSecret(t('The secret that signs its messages'), secret);
      list.reload();
    });
  return [pageHeading(t('Webhooks'), button(t('Add a webhook'), add, { icon: 'plus', kind: 'primary' })), list.element];
}
