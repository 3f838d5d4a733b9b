// The top of a link's page: its state, its settings, and what can be done with it.
import { destinationLink, h, outsideLink } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, factList, pageHeading } from '../parts/controls.js';
import { linkButtons, mayChange } from './actions.js';
import { describeRule, describeValue, fieldLabel } from './changes.js';
import { rename } from './editor.js';
import { clicksLeft, isPrefix, linkBadges, stateBadge, stateNote } from './state.js';

/** @type {(keyof Link)[]} Each is shown if it is set. */
const plainFacts = [
  'created_at',
  'owner',
  'tags',
  'campaign',
  'channel',
  'external_id',
  'starts_at',
  'expires_at',
  'expired_url',
  'viewers',
  'redirect_status',
  'forward_query',
  'merge_query',
  'ignore_case',
];

/** @param {Link} link */
function prefixNote(link) {
  const start = shortName(link).replace(/(\*|%2A)$/i, '');
  const takesRest = /^[^?#]*\*([?#]|$)/.test(link.url);
  return h(
    'p',
    { class: 'soft' },
    t('It answers every address under {start} that has no link of its own.', { start }),
    takesRest && ` ${t('The rest of the path takes the place of the destination’s star.')}`,
  );
}

/**
 * @param {string} title
 * @param {import('../lib/dom.js').Child[]} content
 */
const section = (title, ...content) => h('div', { class: 'section' }, h('h3', {}, title), ...content);

/**
 * The image is only named, since the dashboard loads nothing from elsewhere.
 * @param {NonNullable<Link['preview']>} preview
 */
const previewCard = ({ title, description, image }) =>
  h(
    'div',
    { class: 'preview' },
    title && h('strong', {}, title),
    description && h('p', {}, description),
    image && h('small', {}, outsideLink(image)),
  );

/**
 * @param {Link} link
 * @param {Caller} caller
 * @param {() => void} ondelete
 */
export function linkDetails(link, caller, ondelete) {
  /** @type {[string, string][]} */
  const facts = plainFacts.map((name) => [fieldLabel(name), describeValue(name, link[name] || null)]);
  const rules = link.rules.map((rule) => h('li', {}, describeRule(rule)));
  return [
    pageHeading(
      shortName(link),
      linkButtons(link, caller, ondelete),
      link.state !== 'deleted' && mayChange(link, caller) && button(t('Rename'), () => rename(link, caller)),
    ),
    h(
      'section',
      { class: 'card about' },
      link.title && h('h2', {}, link.title),
      link.url && h('p', { class: 'destination' }, destinationLink(link)),
      h('div', { class: 'labels' }, link.state === 'live' && stateBadge(link), linkBadges(link)),
      stateNote(link, caller),
      isPrefix(link) && prefixNote(link),
      factList([...facts, [t('Click limit'), clicksLeft(link)]]),
      rules.length > 0 && section(t('Routing rules'), h('ol', {}, rules)),
      link.preview && section(t('Preview card'), previewCard(link.preview)),
    ),
  ];
}
