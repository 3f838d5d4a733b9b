// Modal dialogs. The browser keeps the focus inside, closes them on Escape, and gives the focus back.
import { refreshAll } from '../lib/current.js';
import { h, uniqueId } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button, iconButton, submitButton } from './controls.js';
import { noteFocus, toast } from './feedback.js';
import { draftedForm, draftKey } from './form.js';

/** @import { Child } from '../lib/dom.js' */

/** @param {HTMLDialogElement} dialog */
function show(dialog) {
  // A refresh may replace the button that opened it, to which the browser would go back.
  const opener = document.activeElement?.closest('.part');
  if (opener) {
    const restoreFocus = noteFocus(opener);
    const isLost = () => document.activeElement?.matches('body, dialog:not([open]) *');
    dialog.addEventListener('close', () => isLost() && restoreFocus(), { once: true });
  }
  document.body.append(dialog);
  dialog.showModal();
  const first = dialog.querySelector('input:not([type="checkbox"]), select') ?? dialog.querySelector('.actions button');
  /** @type {HTMLElement | null} */ (first)?.focus();
}

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function openDialog(title, ...content) {
  const heading = h('h2', { id: uniqueId() }, title);
  /** @type {HTMLDialogElement} */
  const dialog = h(
    'dialog',
    { 'aria-labelledby': heading.id, onclose: () => dialog.open || dialog.remove() },
    h(
      'header',
      {},
      heading,
      iconButton('close', t('Close'), () => dialog.close()),
    ),
    ...content,
    h('div', { class: 'toasts', role: 'status' }),
  );
  show(dialog);
  return dialog;
}

/** @type {WeakMap<Element, () => boolean>} Whether a dialog holds something that is not saved. */
const unsaved = new WeakMap();

/** @type {HTMLDialogElement | undefined} The one that was open when the sign-in ended. */
let interrupted;

/**
 * It closes once `submit` has succeeded, and then `done` gets the result. Cancel drops what was typed. However
 * else it is closed, that is there again when it is next opened.
 * @template Result
 * @param {object} options
 * @param {string} options.title
 * @param {string} options.action The button's label.
 * @param {boolean} [options.dangerous] Then it always opens afresh.
 * @param {string} [options.subject] What it is about, where the page's address and its inputs do not say.
 * @param {(values: import('./form.js').Values) => Promise<Result>} options.submit
 * @param {(result: Result) => unknown} options.done
 * @param {Child[]} content
 */
export function openFormDialog({ title, action, dangerous, subject, submit, done }, ...content) {
  function cancel() {
    draft.discard();
    dialog.close();
  }
  /** @param {import('./form.js').Values} values */
  async function submitAndClose(values) {
    const result = await submit(values);
    draft.discard();
    dialog.close();
    const address = location.hash;
    done(result);
    if (location.hash === address) {
      refreshAll();
    }
  }
  const actions = h(
    'div',
    { class: 'actions' },
    button(t('Cancel'), cancel),
    submitButton(action, dangerous ? 'danger' : 'primary'),
  );
  const key = dangerous ? '' : (subject ?? draftKey(content));
  const { element, draft } = draftedForm(key, submitAndClose, ...content, actions);
  if (draft.exists()) {
    element.prepend(h('p', { class: 'remark soft' }, t('What you typed earlier is still here. Cancel drops it.')));
  }
  const dialog = openDialog(title, element);
  unsaved.set(dialog, draft.exists);
  dialog.addEventListener('cancel', () => {
    if (draft.exists() && !element.hasAttribute('aria-busy')) {
      setTimeout(() => toast(t('Not saved yet. What you typed is kept for when you open it again.')));
    }
  });
  return dialog;
}

/** @param {{ toResume: boolean }} options Whether a dialog with unsaved input is to come back. */
export function closeDialogs({ toResume }) {
  for (const dialog of document.querySelectorAll('dialog')) {
    if (toResume && unsaved.get(dialog)?.()) {
      interrupted = dialog;
    }
    dialog.close();
  }
}

/** Shows the interrupted dialog again. If another user has signed in, its draft is gone, and so it is too. */
export function resumeDialog() {
  if (interrupted && unsaved.get(interrupted)?.()) {
    show(interrupted);
  }
  interrupted = undefined;
}
