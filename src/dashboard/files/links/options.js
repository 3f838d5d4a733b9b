// The inputs for all that a link can have besides its destination, for a new link and for an edit.
import { h, uniqueId } from '../lib/dom.js';
import { asList } from '../lib/drafts.js';
import { t } from '../lib/language.js';
import { checkbox, field, input, select, valuesIn, verbatim } from '../parts/form.js';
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
export const fromLocalTime = (text) => (text ? new Date(text).toISOString() : null);

/**
 * @param {string} name
 * @param {string | null} [time]
 */
export const timeInput = (name, time) =>
  input(name, { type: 'datetime-local', max: '9999-12-30T23:59', value: toLocalTime(time) });

/**
 * @param {string} text
 * @param {string[]} [stored] One of these that holds a comma stays whole.
 */
export function toList(text, stored = []) {
  const whole = stored.filter((item) => /[,，]/.test(item) && text.includes(item));
  const rest = whole.reduce((left, item) => left.replace(item, ','), text).split(/[,，]/);
  return [...new Set([...whole, ...rest.map((item) => item.trim())])].filter(Boolean);
}

/**
 * @param {string} name
 * @param {string[]} [items]
 */
const listInput = (name, items = []) =>
  asList(input(name, { ...verbatim, value: items.join(', ') }), {
    split: (text) => toList(text, items),
    join: (list) => list.join(', '),
  });

/**
 * Nothing for a caller who has nobody to give links to.
 * @param {Caller} caller
 * @param {Link} [link]
 */
export function ownerField({ name, admin, teams }, link) {
  const names = [name, ...teams.filter(({ role }) => role !== 'viewer').map((team) => team.name)];
  const choices = h(
    'datalist',
    { id: uniqueId() },
    names.map((value) => h('option', { value })),
  );
  const owner = input('owner', { ...verbatim, list: choices.id, value: link?.owner });
  const box = field(t('Owner'), owner, t('A user or a team.'));
  box.append(choices);
  return (admin || teams.length > 0) && box;
}

/**
 * @param {string} legend
 * @param {Child[]} content
 */
const group = (legend, ...content) =>
  h('fieldset', {}, h('legend', {}, legend), h('div', { class: 'fields' }, ...content));

/**
 * @param {Caller} caller
 * @param {Link} [link]
 */
function describingFields(caller, link) {
  const codeHint = t('Leave it empty to have one generated. Where paths are allowed, blog/* takes all under blog/.');
  return group(
    t('Describe'),
    !link && field(t('Custom code'), input('code', verbatim), codeHint),
    field(t('Title'), input('title', { value: link?.title })),
    field(t('Tags'), listInput('tags', link?.tags), t('Separate them with commas.')),
    field(t('Campaign'), input('campaign', { value: link?.campaign })),
    field(t('Channel'), input('channel', { value: link?.channel })),
    ownerField(caller, link),
  );
}

/** @param {Link} [link] */
function lifetimeFields(link) {
  const fallback = input('expired_url', { ...verbatim, inputmode: 'url', value: link?.expired_url });
  return group(
    t('Lifetime'),
    field(t('Starts'), timeInput('starts_at', link?.starts_at), t('In your time zone.')),
    field(t('Expires'), timeInput('expires_at', link?.expires_at), t('In your time zone.')),
    field(t('Click limit'), input('max_clicks', { type: 'number', min: 1, value: link?.max_clicks })),
    field(t('Afterwards, send to'), fallback),
  );
}

/** @param {Link} [link] */
function accessFields(link) {
  const password = input('password', { type: 'password', autocomplete: 'new-password' });
  const viewers = listInput('viewers', link?.viewers);
  return group(
    t('Access'),
    field(t('Password'), password, link?.has_password ? t('Leave it empty to keep the current one.') : ''),
    field(t('Only for these users'), viewers, t('Separate them with commas.')),
    link?.has_password && checkbox(t('Remove the password'), 'remove_password', false),
    checkbox(t('Ask for a press first, so that mail scanners count nothing'), 'confirm', link?.confirm ?? false),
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
    checkbox(t('Let its parameters replace the destination’s'), 'merge_query', link?.merge_query ?? false),
    checkbox(t('Match a path in any case'), 'ignore_case', link?.ignore_case ?? false),
    !link && checkbox(t('Reuse my link if an identical one exists'), 'reuse', true),
  );
}

/** @param {Link} [link] */
function cardFields(link) {
  const { title, description, image } = link?.preview ?? {};
  return group(
    t('Preview card'),
    field(t('Card title'), input('preview.title', { value: title }), t('Chat apps show it to anyone.')),
    field(t('Card description'), input('preview.description', { value: description })),
    field(t('Card image URL'), input('preview.image', { ...verbatim, inputmode: 'url', value: image })),
  );
}

/**
 * Until it is typed into, each input shows what the destination has.
 * @param {HTMLInputElement} url
 */
function utmFields(url) {
  const labels = {
    source: t('UTM source'),
    medium: t('UTM medium'),
    campaign: t('UTM campaign'),
    term: t('UTM term'),
    content: t('UTM content'),
  };
  const parts = Object.entries(labels).map(([name, label]) => ({ name, label, box: input(`utm.${name}`, verbatim) }));
  function follow() {
    const query = new URLSearchParams(url.value.match(/^[^?#]*\?([^#]*)/)?.[1]);
    parts.forEach(({ name, box }) => (box.defaultValue = query.get(`utm_${name}`) ?? ''));
  }
  url.oninput = follow;
  follow();
  function read() {
    const changed = parts.filter(({ box }) => box.value !== box.defaultValue);
    return changed.length > 0 ? Object.fromEntries(changed.map(({ name, box }) => [name, box.value.trim()])) : null;
  }
  const fields = parts.map(({ label, box }) => field(label, box));
  return { element: group(t('UTM parameters'), fields), read };
}

/**
 * @param {Caller} caller
 * @param {HTMLInputElement} url The destination's input.
 * @param {Link} [link] Left out for a new one.
 */
export function linkOptions(caller, url, link) {
  const utm = utmFields(url);
  const rules = rulesEditor(link?.rules ?? []);
  const routing = h(
    'fieldset',
    {},
    h('legend', {}, t('Routing rules')),
    h('p', { class: 'soft' }, t('The first rule that fits a visitor wins. Everyone else goes to the destination.')),
    rules.element,
  );
  const groups = [lifetimeFields, accessFields, cardFields, redirectFields].map((fields) => fields(link));
  const element = h('div', { class: 'options' }, describingFields(caller, link), utm.element, groups, routing);
  const { exact, text, number, checked } = valuesIn(element);

  const flags = ['enabled', 'confirm', 'forward_query', 'merge_query', 'ignore_case', 'reuse'];
  const texts = ['code', 'title', 'campaign', 'channel', 'owner', 'expired_url', 'generator'];

  function readCard() {
    const parts = ['title', 'description', 'image'].map((name) => [name, text(`preview.${name}`)]);
    const given = parts.filter(([, value]) => value);
    return given.length > 0 ? Object.fromEntries(given) : null;
  }

  /** @returns {Record<string, unknown>} */
  const readAll = () => ({
    ...Object.fromEntries(texts.map((name) => [name, text(name) || null])),
    ...Object.fromEntries(['max_clicks', 'redirect_status', 'code_length'].map((name) => [name, number(name)])),
    ...Object.fromEntries(flags.map((name) => [name, checked(name)])),
    tags: toList(text('tags'), link?.tags),
    viewers: toList(text('viewers')),
    starts_at: fromLocalTime(text('starts_at')),
    expires_at: fromLocalTime(text('expires_at')),
    password: exact('password') || (checked('remove_password') ? null : undefined),
    rules: rules.read(),
    utm: utm.read(),
    preview: readCard(),
  });
  const atFirst = readAll();

  /** Only what the user has changed, so that an edit neither rounds a time nor undoes someone else's edit. */
  const changes = () =>
    Object.fromEntries(
      Object.entries(readAll()).filter(([name, value]) => JSON.stringify(value) !== JSON.stringify(atFirst[name])),
    );

  return { element, changes };
}
