// Modal dialogs. The browser keeps the focus inside, closes them on Escape, and gives the focus back.
import { h, uniqueId } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button, iconButton, submitButton } from './controls.js';
import { form } from './form.js';

/** @import { Child } from '../lib/dom.js' */

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const heading = h('h2', { id: uniqueId() }, title);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': heading.id, onclose: () => dialog.remove() },
    h(
      'header',
      {},
      heading,
      iconButton('close', t('Close'), () => dialog.close()),
    ),
    ...content,
    h('div', { class: 'toasts', role: 'status' }),
  );
  document.body.append(dialog);
  dialog.showModal();
  const first = dialog.querySelector('input, select') ?? dialog.querySelector('.actions button');
  /** @type {HTMLElement | null} */ (first)?.focus();
  return dialog;
}

/**
 * It closes once `submit` has succeeded, and then `done` gets the result.
 * @template Result
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.action The button's label.
 * @param {boolean} [options.dangerous]
 * @param {(values: import('./form.js').Values) => Promise<Result>} options.submit
 * @param {(result: Result) => unknown} options.done
 * @param {Child[]} content
 */
export function openFormDialog({ title, action, dangerous, submit, done }, ...content) {
  const actions = h(
    'div',
    { class: 'actions' },
    button(t('Cancel'), () => dialog.close()),
    submitButton(action, dangerous ? 'danger' : 'primary'),
  );
  /** @param {import('./form.js').Values} values */
  async function submitAndClose(values) {
    const result = await submit(values);
    dialog.close();
    done(result);
  }
  const dialog = openDialog(title, form(submitAndClose, ...content, actions));
  return dialog;
}

export function closeDialogs() {
  document.querySelectorAll('dialog').forEach((dialog) => dialog.close());
}
