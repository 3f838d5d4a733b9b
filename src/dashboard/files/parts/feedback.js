// Telling the user what is going on: loading, nothing there, done, or failed.
import { ApiError } from '../lib/api.js';
import { byId, fill, h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { language, t, translateWord } from '../lib/language.js';
import { button } from './controls.js';

/** @import { Child } from '../lib/dom.js' */

/** @type {Record<string, import('../lib/language.js').Phrase>} */
const problemTitles = {
  invalid_url: 'Invalid URL',
  invalid_code: 'Invalid code',
  invalid_request: 'Invalid request',
  missing_key: 'Not signed in',
  wrong_key: 'Not signed in',
  blocked: 'Blocked',
  forbidden: 'Not allowed',
  not_found: 'Not found',
  code_taken: 'That code is taken',
  conflict: 'Conflict',
  gone: 'Deleted',
  too_large: 'Too large',
  too_many_requests: 'Too many requests',
  unavailable: 'Service unavailable',
  internal: 'Server fault',
};

/**
 * The API gives its causes in English, so a translated title goes first.
 * @param {unknown} error
 */
export function describeError(error) {
  if (!(error instanceof ApiError)) {
    return error instanceof Error ? error.message : String(error);
  }
  const title = translateWord(problemTitles, error.kind);
  return title ? `${title}${language() === 'en' ? ': ' : '：'}${error.message}` : error.message;
}

/**
 * @param {string} text
 * @param {'good' | 'bad'} [tone]
 */
export function toast(text, tone = 'good') {
  const element = h('div', { class: `toast ${tone}` }, icon(tone === 'good' ? 'check' : 'warning'), text);
  // An open dialog covers everything outside it.
  fill(document.querySelector('dialog[open] .toasts') ?? byId('toasts'), element);
  setTimeout(() => element.remove(), tone === 'good' ? 3000 : 8000);
}

/**
 * For an action with no form to show its failure in.
 * @param {() => Promise<unknown>} action
 */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(describeError(error), 'bad');
  }
}

export function loadingState(text = t('Loading…')) {
  return h('div', { class: 'state loading', role: 'status' }, h('span', { class: 'spinner' }), text);
}

/**
 * @param {import('../lib/icons.js').IconName} picture
 * @param {string} title
 * @param {string} advice
 * @param {Child} [action]
 */
export function emptyState(picture, title, advice, action) {
  return h('div', { class: 'state' }, icon(picture), h('strong', {}, title), h('p', {}, advice), action);
}

/**
 * @param {unknown} error
 * @param {() => unknown} retry
 */
export function errorState(error, retry) {
  const state = emptyState(
    'warning',
    t('This could not be loaded'),
    describeError(error),
    button(t('Try again'), retry),
  );
  state.setAttribute('role', 'alert');
  return state;
}

/**
 * A part of a page whose content comes from the API. A reload cancels the one before it, and leaves the old
 * content in place until the new has come.
 * @param {AbortSignal} pageSignal
 * @param {(signal: AbortSignal, show: (interim: Child) => void) => Promise<Child>} load
 */
export function loadedPart(pageSignal, load) {
  const element = h('div', { class: 'part' }, loadingState());
  let running = new AbortController();
  pageSignal.addEventListener('abort', () => running.abort());

  async function reload() {
    running.abort();
    if (pageSignal.aborted) {
      return;
    }
    running = new AbortController();
    const { signal } = running;
    element.setAttribute('aria-busy', 'true');
    /** @param {Child} content */
    const show = (content) => {
      if (!signal.aborted) {
        keepingFocus(element, () => fill(element, content));
        element.removeAttribute('aria-busy');
      }
    };
    show(await load(signal, show).catch((error) => errorState(error, reload)));
  }

  reload();
  return { element, reload };
}

/**
 * If the change replaces the focused control, the one that takes its place gets the focus.
 * @param {HTMLElement} element
 * @param {() => void} change
 */
export function keepingFocus(element, change) {
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll('a, button, input, select')]);
  const place = controls().findIndex((control) => control === document.activeElement);
  change();
  if (place >= 0 && !element.contains(document.activeElement)) {
    (controls()[place] ?? controls().at(-1) ?? element.closest('main'))?.focus({ preventScroll: true });
  }
}

/** @param {string} text */
export function copyText(text) {
  return attempt(async () => {
    if (navigator.clipboard) {
      await navigator.clipboard.writeText(text);
    } else {
      copyWithoutHttps(text);
    }
    toast(t('Copied'));
  });
}

/** @param {string} text */
function copyWithoutHttps(text) {
  const focused = /** @type {HTMLElement | null} */ (document.activeElement);
  const source = h('textarea', { class: 'unseen', readonly: true }, text);
  (document.querySelector('dialog[open]') ?? document.body).append(source);
  source.select();
  const copied = document.execCommand('copy');
  source.remove();
  focused?.focus();
  if (!copied) {
    throw new Error(t('The browser refused to copy. Select the text and copy it by hand.'));
  }
}
