// What was typed and not yet saved. It belongs to one user, and lasts as long as the tab.
import { tabStorage } from './storage.js';

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Control */
/** @typedef {Record<string, { was: string, now: string }>} Draft The controls that were changed, by name. */

/** @type {{ user: string, entries: Record<string, any> }} */
const kept = JSON.parse(tabStorage.get('drafts') || '{"user":"","entries":{}}');

/** @type {Map<string, any>} Entries with a password are never written down. */
const secrets = new Map();

let isSignedIn = false;

const store = () => tabStorage.set('drafts', Object.keys(kept.entries).length > 0 ? JSON.stringify(kept) : '');

export function forgetDrafts() {
  kept.entries = {};
  secrets.clear();
  store();
}

/** @param {string | undefined} user Who is signed in now. Another user's drafts are dropped. */
export function keepDraftsFor(user) {
  isSignedIn = Boolean(user);
  if (user && user !== kept.user) {
    kept.user = user;
    forgetDrafts();
  }
}

/** @param {string} key */
export const recall = (key) => secrets.get(key) ?? kept.entries[key];

/**
 * @param {string} key
 * @param {object} [value] Left out to forget it.
 * @param {boolean} [isSecret]
 */
export function remember(key, value, isSecret) {
  secrets.delete(key);
  delete kept.entries[key];
  if (value && isSecret) {
    secrets.set(key, value);
  } else if (value) {
    kept.entries[key] = value;
  }
  store();
}

/** @typedef {{ split: (text: string) => string[], join: (items: string[]) => string }} ListFormat */

/** @type {WeakMap<Control, ListFormat>} */
const listFormats = new WeakMap();

/**
 * Marks an input as a list. If the list has changed since a draft was made, both changes are kept.
 * @param {HTMLInputElement} control
 * @param {ListFormat} format
 */
export function asList(control, format) {
  listFormats.set(control, format);
  return control;
}

/**
 * @param {ListFormat} format
 * @param {string[]} texts The list as it was, as the user left it, and as it is stored now.
 */
function mergeLists({ split, join }, ...texts) {
  const [was, mine, theirs] = texts.map(split);
  const stays = mine.filter((item) => theirs.includes(item) || !was.includes(item));
  return join([...stays, ...theirs.filter((item) => !was.includes(item) && !mine.includes(item))]);
}

/**
 * @param {Control} control
 * @returns {control is HTMLInputElement & { type: 'checkbox' | 'radio' }}
 */
const isTicked = (control) => control.type === 'checkbox' || control.type === 'radio';

/** @param {Control} control */
const keyOf = (control) => (control.type === 'radio' ? `${control.name}=${control.value}` : control.name);

/** @param {Control} control */
function stateOf(control) {
  if (isTicked(control)) {
    return { was: String(control.defaultChecked), now: String(control.checked) };
  }
  if (control instanceof HTMLSelectElement) {
    const first = [...control.options].find((option) => option.defaultSelected) ?? control.options[0];
    return { was: first?.value ?? '', now: control.value };
  }
  return { was: control.defaultValue, now: control.value };
}

/**
 * @param {Control} control
 * @param {string} value
 */
function enter(control, value) {
  if (isTicked(control)) {
    control.checked = value === 'true';
  } else {
    control.value = value;
  }
  ['input', 'change'].forEach((type) => control.dispatchEvent(new Event(type)));
}

/**
 * Keeps what is typed into a form. Controls inside an element with `data-no-draft` are left out.
 * @param {HTMLFormElement} form
 * @param {string} key The same whenever this form is shown again. Empty to keep nothing.
 */
export function draftOf(form, key) {
  const isKept = isSignedIn && key !== '';
  const { user } = kept;
  const controls = () =>
    /** @type {Control[]} */ ([...form.querySelectorAll(':is(input, select, textarea)[name]')]).filter(
      (control) => control.type !== 'file' && !control.closest('[data-no-draft]'),
    );

  /** @returns {Draft} */
  const read = () => Object.fromEntries(controls().map((control) => [keyOf(control), stateOf(control)]));

  /** @param {Draft} [sent] What has been saved, and so needs no keeping. */
  function save(sent = {}) {
    const changed = Object.entries(read()).filter(([name, { was, now }]) => now !== was && now !== sent[name]?.now);
    const isSecret = controls().some(({ type, value }) => type === 'password' && value);
    if (isKept && user === kept.user) {
      remember(key, changed.length > 0 ? Object.fromEntries(changed) : undefined, isSecret);
    }
  }

  /** Returns the controls that were filled in, and whether someone has changed their stored value meanwhile. */
  function restore() {
    /** @type {Draft} */
    const draft = (isKept && recall(key)) || {};
    return Object.entries(draft).flatMap(([name, { was, now }]) => {
      const control = controls().find((other) => keyOf(other) === name);
      const stored = control ? stateOf(control).was : now;
      if (!control || stored === now) {
        return [];
      }
      const format = listFormats.get(control);
      enter(control, format && stored !== was ? mergeLists(format, was, now, stored) : now);
      return [{ control, stored, hasCrossed: stored !== was, isMerged: Boolean(format) }];
    });
  }

  form.addEventListener('input', () => save());
  return { read, save, restore, discard: () => remember(key), exists: () => Boolean(recall(key)) };
}
