// The inputs for all that a link can have besides its destination, for a new link and for an edit.
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { checkbox, field, input, select, valuesIn, verbatim } from './form.js';
import { rulesEditor } from './rules_editor.js';

/** @import { Child } from '../lib/dom.js' */

/**
 * As a datetime-local input has it.
 * @param {string | null | undefined} time
 */
function toLocalTime(time) {
  if (!time) {
    return '';
  }
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** @param {string} text */
const fromLocalTime = (text) => (text ? new Date(text).toISOString() : null);

/** @param {string} text */
const toList = (text) => [...new Set(text.split(/[,，]/).map((item) => item.trim()))].filter(Boolean);

/**
 * @param {string} legend
 * @param {Child[]} content
 */
const group = (legend, ...content) =>
  h('fieldset', {}, h('legend', {}, legend), h('div', { class: 'fields' }, ...content));

/** @param {Link} [link] */
function describingFields(link) {
  return group(
    t('Describe'),
    !link && field(t('Custom code'), input('code', verbatim), t('Leave it empty to have one generated.')),
    field(t('Title'), input('title', { value: link?.title })),
    field(t('Tags'), input('tags', { value: link?.tags.join(', ') }), t('Separate them with commas.')),
    field(t('Campaign'), input('campaign', { value: link?.campaign })),
    field(t('Channel'), input('channel', { value: link?.channel })),
  );
}

/** @param {Link} [link] */
function lifetimeFields(link) {
  /** @param {'starts_at' | 'expires_at'} name */
  const time = (name) =>
    input(name, { type: 'datetime-local', max: '9999-12-30T23:59', value: toLocalTime(link?.[name]) });
  const fallback = input('expired_url', { ...verbatim, inputmode: 'url', value: link?.expired_url });
  return group(
    t('Lifetime'),
    field(t('Starts'), time('starts_at'), t('In your time zone.')),
    field(t('Expires'), time('expires_at'), t('In your time zone.')),
    field(t('Click limit'), input('max_clicks', { type: 'number', min: 1, value: link?.max_clicks })),
    field(t('Afterwards, send to'), fallback),
  );
}

/** @param {Link} [link] */
function accessFields(link) {
  const password = input('password', { type: 'password', autocomplete: 'new-password' });
  const viewers = input('viewers', { ...verbatim, value: link?.viewers.join(', ') });
  return group(
    t('Access'),
    field(t('Password'), password, link?.has_password ? t('Leave it empty to keep the current one.') : ''),
    field(t('Only for these users'), viewers, t('Separate them with commas.')),
    link?.has_password && checkbox(t('Remove the password'), 'remove_password', false),
    checkbox(t('Enabled'), 'enabled', link?.enabled ?? true),
  );
}

/** @param {Link} [link] */
function redirectFields(link) {
  /** @type {[string, string][]} */
  const statuses = [
    ['', t('Server default')],
    ...[302, 307].map((code) => /** @type {[string, string]} */ ([`${code}`, t('{code} temporary', { code })])),
    ...[301, 308].map((code) => /** @type {[string, string]} */ ([`${code}`, t('{code} permanent', { code })])),
  ];
  const generators = select('generator', [
    ['', t('Server default')],
    ['random', t('Random')],
    ['sequence', t('Sequence')],
    ['hash', t('Hash')],
    ['snowflake', t('Snowflake')],
  ]);
  return group(
    t('Redirect'),
    field(t('Redirect status'), select('redirect_status', statuses, String(link?.redirect_status ?? ''))),
    !link && field(t('Code generator'), generators),
    !link && field(t('Code length'), input('code_length', { type: 'number', min: 1 })),
    checkbox(t('Pass the visitor’s query string on'), 'forward_query', link?.forward_query ?? false),
    !link && checkbox(t('Reuse my link if an identical one exists'), 'reuse', true),
  );
}

/** @param {Link} [link] Left out for a new one. */
export function linkOptions(link) {
  const rules = rulesEditor(link?.rules ?? []);
  const routing = h(
    'fieldset',
    {},
    h('legend', {}, t('Routing rules')),
    h('p', { class: 'soft' }, t('The first rule that fits a visitor wins. Everyone else goes to the destination.')),
    rules.element,
  );
  const groups = [describingFields, lifetimeFields, accessFields, redirectFields].map((fields) => fields(link));
  const element = h('div', { class: 'options' }, groups, routing);
  const { exact, text, number, checked } = valuesIn(element);

  /** @returns {Record<string, unknown>} */
  const readAll = () => ({
    ...Object.fromEntries(
      ['code', 'title', 'campaign', 'channel', 'expired_url', 'generator'].map((name) => [name, text(name) || null]),
    ),
    ...Object.fromEntries(['max_clicks', 'redirect_status', 'code_length'].map((name) => [name, number(name)])),
    ...Object.fromEntries(['enabled', 'forward_query', 'reuse'].map((name) => [name, checked(name)])),
    tags: toList(text('tags')),
    viewers: toList(text('viewers')),
    starts_at: fromLocalTime(text('starts_at')),
    expires_at: fromLocalTime(text('expires_at')),
    password: exact('password') || (checked('remove_password') ? null : undefined),
    rules: rules.read(),
  });
  const atFirst = readAll();

  /** Only what the user has changed, so that an edit neither rounds a time nor undoes someone else's edit. */
  const changes = () =>
    Object.fromEntries(
      Object.entries(readAll()).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(atFirst[name])),
    );

  return { element, changes };
}
