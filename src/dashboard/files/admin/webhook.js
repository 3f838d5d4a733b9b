// One webhook, with its latest deliveries and failures, for admins.
import { addressOf } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatNumber } from '../lib/format.js';
import { locale, t, translateWord } from '../lib/language.js';
import { backLink, badge, button, card, factList, pageHeading, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { attempt, livePart, toast } from '../parts/feedback.js';
import { eventTypes } from './events.js';
import { editWebhook, eventBadges, receiverOf, stateBadge } from './webhooks.js';

/** @param {string} time Attempts lie seconds apart. */
const formatMoment = (time) => new Date(time).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'medium' });

/**
 * @param {string} title
 * @param {Delivery[]} deliveries
 */
function deliveriesCard(title, deliveries) {
  /** @param {Delivery} delivery */
  const row = ({ id, type, time, ok, status, error, duration_ms: duration }) => [
    h('time', { datetime: time }, formatMoment(time)),
    translateWord(eventTypes, type),
    [
      badge(status ? `HTTP ${status}` : t('No reply'), ok ? 'good' : 'bad'),
      error && h('div', { class: 'soft' }, error),
    ],
    t('{count} ms', { count: formatNumber(duration) }),
    h('code', {}, id),
  ];
  const headings = [t('Time'), t('Event'), t('Result'), t('Duration'), t('Message')];
  return card(
    title,
    deliveries.length > 0 ? table(headings, deliveries.map(row)) : h('p', { class: 'soft' }, t('None so far.')),
  );
}

/**
 * @param {Webhook} webhook
 * @param {() => unknown} onchange
 */
function aboutCard(webhook, onchange) {
  const route = path`webhooks/${webhook.id}`;
  const retry = () =>
    attempt(async () => {
      await call('POST', `${route}/retry`);
      toast(t('Sending again'));
      onchange();
    });
  const remove = () =>
    openFormDialog(
      {
        title: t('Delete {name}?', { name: receiverOf(webhook) }),
        action: t('Delete'),
        dangerous: true,
        submit: () => call('DELETE', route),
        done: () => location.replace(addressOf('webhooks')),
      },
      h('p', {}, t('Messages that still wait will never be sent.')),
    );
  return h(
    'section',
    { class: 'card about' },
    h('h2', {}, receiverOf(webhook)),
    webhook.state === 'paused' &&
      h(
        'p',
        { class: 'notice' },
        t('The receiver answered 410 Gone. Messages wait until you retry or edit the webhook.'),
      ),
    factList([
      [t('State'), stateBadge(webhook)],
      [t('Waiting'), formatNumber(webhook.backlog)],
      [t('Waiting since'), webhook.waiting_since && formatMoment(webhook.waiting_since)],
      [t('Next attempt'), webhook.next_attempt_at && formatMoment(webhook.next_attempt_at)],
      [t('Delivered'), formatNumber(webhook.delivered)],
      [t('Failed attempts'), formatNumber(webhook.failed)],
      [t('Events'), eventBadges(webhook)],
    ]),
    h(
      'div',
      { class: 'actions' },
      button(t('Edit'), () => editWebhook(webhook, onchange), { icon: 'edit' }),
      button(t('Delete'), remove, { icon: 'trash' }),
      (webhook.state !== 'ok' || webhook.backlog > 0) && button(t('Retry now'), retry, { kind: 'primary' }),
    ),
  );
}

/** @param {PageContext} context */
export function webhookPage({ query: { id = '' }, signal }) {
  const route = path`webhooks/${id}`;
  const part = livePart(
    signal,
    async (loading) => ({
      webhook: await call('GET', route, { signal: loading }),
      ...(await call('GET', `${route}/deliveries`, { signal: loading })),
    }),
    (/** @type {{ webhook: Webhook, deliveries: Delivery[] }} */ { webhook, deliveries }) => {
      const having = (/** @type {boolean} */ success) => deliveries.filter(({ ok }) => ok === success);
      return [
        aboutCard(webhook, () => void part.reload()),
        deliveriesCard(t('Latest failures'), having(false)),
        deliveriesCard(t('Latest deliveries'), having(true)),
      ];
    },
  );
  return [
    backLink(addressOf('webhooks'), t('Webhooks')),
    pageHeading(t('Webhook {number}', { number: id })),
    part.element,
  ];
}
