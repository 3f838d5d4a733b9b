// Whether a link works, why not, and the way out.
import { addressOf } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { formatNumber, formatTime } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { badge } from '../parts/controls.js';

/** @type {Record<Link['state'], import('../lib/language.js').Phrase>} */
const stateNames = {
  live: 'Live',
  scheduled: 'Scheduled',
  expired: 'Expired',
  used_up: 'Used up',
  disabled: 'Disabled',
  blocked: 'Blocked',
  over_quota: 'Over quota',
  deleted: 'Deleted',
};

/** @param {Pick<Link, 'state'>} link */
const toneOf = ({ state }) => (['disabled', 'blocked', 'deleted'].includes(state) ? 'bad' : 'warn');

/** @param {Pick<Link, 'state'>} link */
export const stateBadge = (link) =>
  badge(translateWord(stateNames, link.state), link.state === 'live' ? 'good' : toneOf(link));

/** @param {Link} link */
export const isPrefix = ({ code }) => /(^|\/)\*$/.test(code);

/**
 * @param {Link} link
 * @returns {string | null}
 */
export function clicksLeft({ max_clicks: limit, clicks_left: left }) {
  if (limit === null || left === null) {
    return null;
  }
  return t('{left} of {limit} left', { left: formatNumber(left), limit: formatNumber(limit) });
}

/**
 * Why a visitor might not go straight to the destination.
 * @param {Link} link
 */
export function linkBadges(link) {
  const left = link.state !== 'deleted' && clicksLeft(link);
  return [
    link.state !== 'live' && stateBadge(link),
    left && badge(left),
    isPrefix(link) && badge(t('Prefix')),
    link.has_password && badge(t('Password')),
    link.viewers.length > 0 && badge(t('Private')),
    link.confirm && badge(t('Asks first')),
    link.rules.length > 0 && badge(t('Rules')),
  ];
}

/** @param {NonNullable<Link['state_cause']>} cause */
function explainCause({ reason, values = {} }) {
  const quota = () => ({ ...values, limit: formatNumber(values.limit), until: formatTime(values.until) });
  switch (reason) {
    case 'damaged':
      return t('Its stored row is damaged. Delete the link, or have the row repaired.');
    case 'owner_blocked':
      return t('Its owner {owner} is blocked. An admin can unblock them, or hand the link over.', values);
    case 'domain_blocked':
      return t('The domain {domain} is blocked. Change the destination, or have an admin lift the block.', values);
    case 'rule_domain_blocked':
      return t('Some visitors are stopped, since the domain {domain} is blocked. Change where they are sent.', values);
    case 'key_quota':
      return t('The key that made it has spent its quota of redirects ({limit}). It works again at {until}.', quota());
    case 'owner_quota':
      return t('{owner} has spent the quota of redirects ({limit}). Have it raised, or wait until {until}.', quota());
    default:
      return '';
  }
}

/** @param {Link} link */
function explain(link) {
  if (link.state_cause) {
    return explainCause(link.state_cause);
  }
  if (link.taken_down) {
    return t('An admin took it down, and only an admin can bring it back.');
  }
  switch (link.state) {
    case 'scheduled':
      return t('It starts at {time}. Wait, or edit its start.', { time: formatTime(link.starts_at ?? '') });
    case 'expired':
      return t('It expired at {time}. Edit its expiry to revive it.', { time: formatTime(link.expires_at ?? '') });
    case 'used_up':
      return t('It has had all the clicks that it allows. Raise its click limit to revive it.');
    case 'disabled':
      return t('Visitors are turned away until it is enabled.');
    case 'deleted':
      return link.restorable ? t('Visitors are turned away until it is undeleted.') : t('Nothing was kept of it.');
    default:
      return '';
  }
}

/**
 * Where an admin can lift what stops the link.
 * @param {Link} link
 */
function remedy({ state_cause: cause }) {
  if (cause?.reason.endsWith('domain_blocked')) {
    return h('a', { href: addressOf('blocks') }, t('Show the blocks'));
  }
  const name = cause?.reason === 'owner_blocked' && cause.values?.owner;
  return name && h('a', { href: addressOf('user', { name }) }, t('Show the user'));
}

/**
 * The reason and the way out. Nothing for a link that works for everyone.
 * @param {Link} link
 * @param {Caller} caller
 */
export function stateNote(link, caller) {
  const text = explain(link);
  const url = ['expired', 'used_up'].includes(link.state) && link.expired_url;
  const fallback = url && ` ${t('Visitors now go to {url}', { url })}`;
  return text && h('p', { class: `why ${toneOf(link)}` }, text, fallback, ' ', caller.admin && remedy(link));
}
