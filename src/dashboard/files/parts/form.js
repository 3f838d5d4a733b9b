// Labelled inputs, and forms that show a refusal beside the input at fault.
import { ApiError } from '../lib/api.js';
import { fill, h, uniqueId } from '../lib/dom.js';
import { describeError } from './feedback.js';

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
 * @param {HTMLFormElement} element
 * @param {HTMLElement} complaint
 * @param {unknown} error
 */
function showRefusal(element, complaint, error) {
  fill(complaint, describeError(error));
  const name = error instanceof ApiError ? error.field : '';
  const control = name && element.querySelector(`[name="${CSS.escape(name)}"]`);
  const place = control ? control.closest('.field, .line') : null;
  if (control instanceof HTMLElement && place) {
    unfold(control);
    place.append(complaint);
    control.setAttribute('aria-invalid', 'true');
    control.setAttribute('aria-errormessage', complaint.id);
    control.focus();
  } else {
    element.insertBefore(complaint, element.querySelector(':scope > .actions'));
    complaint.scrollIntoView({ block: 'nearest' });
  }
}

/**
 * It takes one submission at a time, and keeps what was typed when `submit` fails.
 * @param {(values: Values) => Promise<unknown>} submit
 * @param {Child[]} content
 */
export function form(submit, ...content) {
  const complaint = h('p', { class: 'complaint', role: 'alert', id: uniqueId() });
  const element = h('form', { onsubmit }, ...content);
  element.addEventListener('invalid', (event) => unfold(/** @type {Element} */ (event.target)), true);

  /** @param {SubmitEvent} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (element.hasAttribute('aria-busy')) {
      return;
    }
    complaint.remove();
    element.querySelector('[aria-invalid]')?.removeAttribute('aria-invalid');
    element.setAttribute('aria-busy', 'true');
    try {
      await submit(valuesIn(element));
    } catch (error) {
      showRefusal(element, complaint, error);
    }
    element.removeAttribute('aria-busy');
  }

  return element;
}
