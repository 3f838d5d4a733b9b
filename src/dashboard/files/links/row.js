// One link in the list.
import { addressOf } from '../lib/address.js';
import { destinationLink, h } from '../lib/dom.js';
import { dateElement, formatCompact, formatNumber, shortName } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { t } from '../lib/language.js';
import { linkButtons } from './actions.js';
import { linkBadges, stateNote } from './state.js';

/**
 * @param {Link} link
 * @param {Caller} caller
 */
function linkSummary(link, caller) {
  /**
   * @param {string} filter
   * @param {string} value
   * @param {string} mark
   */
  const chip = (filter, value, mark) =>
    h('a', { class: `chip ${filter}`, href: addressOf('links', { [filter]: value }), title: value }, mark, value);
  const name = h('a', { href: addressOf('link', { code: link.code }) }, shortName(link));
  return h(
    'div',
    { class: 'summary' },
    h('div', { class: 'name' }, name, linkBadges(link), link.title && h('span', { class: 'title' }, link.title)),
    link.url && h('div', { class: 'destination' }, destinationLink(link)),
    stateNote(link, caller),
    h(
      'div',
      { class: 'labels' },
      dateElement(link.deleted_at ?? link.created_at),
      link.owner && link.owner !== caller.name && chip('owner', link.owner, '@'),
      link.campaign && chip('campaign', link.campaign, ''),
      link.channel && chip('channel', link.channel, ''),
      link.tags.map((tag) => chip('tag', tag, '#')),
    ),
  );
}

/**
 * @param {Link} link
 * @param {Caller} caller
 * @param {HTMLElement} [box] That selects it.
 */
export function linkRow(link, caller, box) {
  const label = link.clicks === 1 ? t('1 click') : t('{count} clicks', { count: formatNumber(link.clicks) });
  const href = addressOf('link', { code: link.code });
  return h(
    'li',
    { 'data-key': link.code },
    h('label', { class: 'check' }, box),
    linkSummary(link, caller),
    h('a', { 'class': 'clicks', href, 'title': label, 'aria-label': label }, icon('chart'), formatCompact(link.clicks)),
    linkButtons(link, caller),
  );
}
