// Labelled inputs, and forms that keep what is typed and show a refusal beside the input at fault.
import { currentAddress } from '../lib/address.js';
import { ApiError } from '../lib/api.js';
import { h, uniqueId } from '../lib/dom.js';
import { draftOf } from '../lib/drafts.js';
import { t } from '../lib/language.js';
import { sayReason } from '../lib/reasons.js';
import { describeError, toast } from './feedback.js';

/** @import { Attributes, Child } from '../lib/dom.js' */

/**
 * @param {string} name The API's name for the field.
 * @param {Attributes} [attributes]
 */
export const input = (name, attributes = {}) => h('input', { name, autocomplete: 'off', ...attributes });

/** For URLs, codes and names, which a phone's keyboard must not correct. */
export const verbatim = { autocapitalize: 'none', autocorrect: 'off', spellcheck: 'false' };

/**
 * @param {string} name
 * @param {[string, string][]} choices Values and their labels.
 * @param {string} [chosen]
 */
export function select(name, choices, chosen = '') {
  const options = choices.map(([value, label]) => h('option', { value, selected: value === chosen }, label));
  return h('select', { name }, options);
}

/**
 * @param {string} label
 * @param {HTMLElement} control
 * @param {string} [hint]
 */
export function field(label, control, hint) {
  control.id = uniqueId();
  const note = hint && h('small', { id: uniqueId() }, hint);
  if (note) {
    control.setAttribute('aria-describedby', note.id);
  }
  return h('div', { class: 'field' }, h('label', { for: control.id }, label), control, note);
}

/**
 * @param {string} label
 * @param {string} name
 * @param {boolean} checked
 */
export function checkbox(label, name, checked) {
  return h('label', { class: 'check' }, h('input', { type: 'checkbox', name, checked }), label);
}

/**
 * What a form's inputs hold now.
 * @param {Element} container
 */
export function valuesIn(container) {
  /** @param {string} name */
  const find = (name) => /** @type {HTMLInputElement | null} */ (container.querySelector(`[name="${name}"]`));
  /** @param {string} name */
  const exact = (name) => find(name)?.value ?? '';
  return {
    exact,
    /** @param {string} name */
    text: (name) => exact(name).trim(),
    /** @param {string} name */
    number: (name) => (exact(name) === '' ? null : Number(exact(name))),
    /** @param {string} name */
    checked: (name) => find(name)?.checked ?? false,
  };
}

/** @typedef {ReturnType<typeof valuesIn>} Values */

/** @param {Element} control */
function unfold(control) {
  control.closest('details')?.setAttribute('open', '');
}

/**
 * The input that the API calls `name`. For a part of a field that has none, such as `tags[2]`, the field's.
 * @param {Element} container
 * @param {string} name
 * @returns {HTMLInputElement | null}
 */
function controlFor(container, name) {
  if (!name) {
    return null;
  }
  const whole = name.replace(/(^|[.[])[^.[]*$/, '');
  return container.querySelector(`[name="${CSS.escape(name)}"]`) ?? controlFor(container, whole);
}

/** @param {Element} container */
const labelsIn = (container) => (/** @type {string} */ name) => {
  const control = controlFor(container, name);
  // Not `labels`, which is empty once a dialog has closed.
  const label = control?.closest('label') ?? control?.parentElement?.querySelector(':scope > label');
  return label?.textContent ?? control?.getAttribute('aria-label') ?? '';
};

/**
 * Puts a remark beside a control, or else above the form's buttons. It stays until the next submission.
 * @param {HTMLFormElement} element
 * @param {Element | null} control
 * @param {'complaint' | 'caution'} kind
 * @param {string} text
 */
function remark(element, control, kind, text) {
  const note = h('p', { class: `remark ${kind}`, role: 'alert', id: uniqueId() }, text);
  const place = control?.closest('.field, .line, fieldset');
  if (place) {
    unfold(place);
    place.append(note);
  } else {
    element.insertBefore(note, element.querySelector(':scope > .actions'));
  }
  return note;
}

/**
 * @param {HTMLFormElement} element
 * @param {unknown} error
 */
function showRefusal(element, error) {
  const text = describeError(error, labelsIn(element));
  if (!element.isConnected || element.closest('dialog:not([open])')) {
    // The sign-in page explains itself.
    if (!(error instanceof ApiError && error.status === 401)) {
      toast(t('This was not saved. {cause}', { cause: text }), 'bad');
    }
    return;
  }
  const control = controlFor(element, error instanceof ApiError ? error.field : '');
  const complaint = remark(element, control, 'complaint', text);
  control?.setAttribute('aria-invalid', 'true');
  control?.setAttribute('aria-errormessage', complaint.id);
  control?.focus();
  complaint.scrollIntoView({ block: 'nearest' });
}

/**
 * @param {Element} container The form that was sent, for its labels.
 * @param {Warning} warning
 */
export const describeWarning = (container, warning) =>
  sayReason({ ...warning, reason: warning.warning }, labelsIn(container));

/**
 * @param {HTMLFormElement} element
 * @param {Warning[]} warnings
 */
export function showWarnings(element, warnings) {
  for (const warning of warnings) {
    remark(element, controlFor(element, warning.field), 'caution', describeWarning(element, warning));
  }
  element.querySelector('.caution')?.scrollIntoView({ block: 'center' });
}

/**
 * @param {HTMLFormElement} element
 * @param {{ control: Element, stored: string, hasCrossed: boolean, isMerged: boolean }[]} restored
 */
function showRestored(element, restored) {
  for (const { control, stored, hasCrossed, isMerged } of restored) {
    unfold(control);
    if (hasCrossed) {
      const text = isMerged
        ? t('Someone else has changed this too. It now holds both their change and yours.')
        : t('Someone else has changed this to “{value}”. Saving replaces that.', { value: stored });
      remark(element, control, 'caution', text);
    }
  }
}

/** What `submit` returns if the form is likely to be sent again as it is. Its draft then stays. */
export const keepDraft = Symbol();

/**
 * It takes one submission at a time. What is typed comes back with the form, until `submit` has succeeded. An
 * AbortError from it is not shown.
 * @param {string} key Names the form's draft. Empty to keep none.
 * @param {(values: Values) => Promise<unknown>} submit
 * @param {Child[]} content
 */
export function draftedForm(key, submit, ...content) {
  const element = h('form', { onsubmit }, ...content);
  element.addEventListener('invalid', (event) => unfold(/** @type {Element} */ (event.target)), true);
  const draft = draftOf(element, key);
  showRestored(element, draft.restore());
  draft.save();

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute('aria-busy')) {
      return;
    }
    element.querySelectorAll('.remark').forEach((note) => note.remove());
    element.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
    element.setAttribute('aria-busy', 'true');
    const sent = draft.read();
    try {
      if ((await submit(valuesIn(element))) !== keepDraft) {
        draft.save(sent);
      }
    } catch (error) {
      if (!(error instanceof DOMException && error.name === 'AbortError')) {
        showRefusal(element, error);
      }
    }
    element.removeAttribute('aria-busy');
  }

  return { element, draft };
}

/**
 * Tells a form from all others, in any language: by the page, the page's subject, and the form's first inputs.
 * @param {Child[]} content
 */
export function draftKey(content) {
  const { page, query } = currentAddress();
  const parts = content.flat().filter((part) => part instanceof Element);
  const names = parts.map((part) => part.querySelector('[name]')?.getAttribute('name'));
  return [page, query.name, query.code, query.id, ...names].filter(Boolean).join(' ');
}

/**
 * A form on a page.
 * @param {(values: Values) => Promise<unknown>} submit
 * @param {Child[]} content
 */
export const form = (submit, ...content) => draftedForm(draftKey(content), submit, ...content).element;
