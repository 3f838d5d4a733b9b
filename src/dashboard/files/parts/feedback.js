// Telling the user what is going on: loading, nothing there, done, or failed.
import { ApiError } from '../lib/api.js';
import { keepCurrent } from '../lib/current.js';
import { byId, fill, h } from '../lib/dom.js';
import { formatTime } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { language, t, translateWord } from '../lib/language.js';
import { sayReason } from '../lib/reasons.js';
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
  out_of_date: 'Conflict',
  gone: 'Deleted',
  too_large: 'Too large',
  too_many_requests: 'Too many requests',
  unavailable: 'Service unavailable',
  internal: 'Server fault',
};

/** @type {Record<string, import('../lib/language.js').Phrase>} For the problems that need no reason. */
const problemSentences = {
  missing_key: 'Sign in again to go on.',
  wrong_key: 'Sign in again to go on.',
  not_found: 'It does not exist, or it is not yours.',
  gone: 'It has been deleted.',
  too_many_requests: 'Wait a moment, and try again.',
  unavailable: 'The server cannot do this now. Try again in a moment.',
};

/**
 * @param {unknown} error
 * @param {(name: string) => string} [labelOf] What the page calls a field.
 */
export function describeError(error, labelOf) {
  if (!(error instanceof ApiError)) {
    return error instanceof Error ? error.message : String(error);
  }
  const title = translateWord(problemTitles, error.kind);
  const isEnglish = language() === 'en';
  const general = !isEnglish && !error.reason && problemSentences[error.kind];
  const cause = general ? t(general) : sayReason(error.problem, labelOf);
  return title ? `${title}${isEnglish ? ': ' : '：'}${cause}` : cause;
}

/** @param {Problem} problem Of one row of a file, or one link of a batch. */
export const describeProblem = (problem) => describeError(new ApiError(400, problem));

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
 * A refresh that hangs must not leave old data looking current.
 * @param {AbortSignal} signal
 */
const withDeadline = (signal) => AbortSignal.any([signal, AbortSignal.timeout(15_000)]);

/**
 * @template Data
 * @param {AbortSignal} pageSignal
 * @param {(signal: AbortSignal, show: (interim: Child) => void) => Promise<Data>} load
 * @param {(data: Data) => Child} draw
 * @param {Data} [first] What is known already.
 */
function part(pageSignal, load, draw, first) {
  const element = h('div', { class: 'part' }, loadingState());
  const staleness = h('p', { class: 'notice', role: 'status' });
  let running = new AbortController();
  let isLoading = false;
  /** @type {{ data: Data, time: string } | null} */
  let shown = null;
  pageSignal.addEventListener('abort', () => running.abort());

  /** @param {boolean} isQuiet Nothing moves unless the data has changed, and a failure leaves the old data. */
  async function update(isQuiet) {
    running.abort();
    if (pageSignal.aborted) {
      return;
    }
    running = new AbortController();
    const { signal } = running;
    /** @param {Child} content */
    const show = (content) => {
      if (!signal.aborted) {
        keepingFocus(element, () => fill(element, content));
        element.removeAttribute('aria-busy');
      }
    };
    isLoading = !isQuiet;
    if (!isQuiet) {
      shown = null;
      element.setAttribute('aria-busy', 'true');
    }
    try {
      const data = await (isQuiet ? load(withDeadline(signal), () => {}) : load(signal, show));
      signal.throwIfAborted();
      // A button that is replaced between the press and the release gets no click. The next refresh catches up.
      if (isQuiet && element.matches(':active')) {
        return;
      }
      staleness.remove();
      if (!shown || JSON.stringify(data) !== JSON.stringify(shown.data)) {
        show(draw(data));
      }
      shown = { data, time: new Date().toISOString() };
    } catch (error) {
      if (shown && !signal.aborted) {
        fill(staleness, t('This is as it was at {time}.', { time: formatTime(shown.time) }), ' ', describeError(error));
        element.prepend(staleness);
      } else {
        show(errorState(error, reload));
      }
    }
    isLoading &&= signal.aborted;
  }

  const reload = () => update(false);
  if (first) {
    shown = { data: first, time: new Date().toISOString() };
    fill(element, draw(first));
  } else {
    reload();
  }
  return { element, reload, refresh: async () => void (isLoading || (await update(true))) };
}

/**
 * A part of a page whose content comes from the API. A reload cancels the one before it, and leaves the old
 * content in place until the new has come.
 * @param {AbortSignal} pageSignal
 * @param {(signal: AbortSignal, show: (interim: Child) => void) => Promise<Child>} load
 */
export function loadedPart(pageSignal, load) {
  const { element, reload } = part(pageSignal, load, (content) => content);
  return { element, reload };
}

/**
 * A loaded part that stays current. It is drawn again when its data changes, and says so when it cannot find out.
 * @template Data
 * @param {AbortSignal} pageSignal
 * @param {(signal: AbortSignal, show: (interim: Child) => void) => Promise<Data>} load Gives plain data.
 * @param {(data: Data) => Child} draw
 * @param {Data} [first] What is known already.
 */
export function livePart(pageSignal, load, draw, first) {
  const { element, reload, refresh } = part(pageSignal, load, draw, first);
  keepCurrent(pageSignal, refresh);
  return { element, reload };
}

/**
 * Notes which control has the focus. Once that has been replaced, the returned function gives the focus to the one in
 * its place. In a list, that is in the row with the same `data-key`.
 * @param {Element} element
 */
export function noteFocus(element) {
  const focused = document.activeElement;
  const key = element.contains(focused) && focused?.closest('[data-key]')?.getAttribute('data-key');
  function controls() {
    const within = key ? element.querySelector(`[data-key="${CSS.escape(key)}"]`) : element;
    // A row's links come and go with its state, so its buttons are counted apart.
    const kinds = key && focused ? focused.localName : 'a, button, input, select';
    return /** @type {HTMLElement[]} */ ([...(within?.querySelectorAll(kinds) ?? [])]);
  }
  const place = controls().findIndex((control) => control === focused);
  return () => {
    if (place >= 0 && !element.contains(document.activeElement)) {
      (controls()[place] ?? controls().at(-1) ?? element.closest('main'))?.focus({ preventScroll: true });
    }
  };
}

/**
 * @param {HTMLElement} element
 * @param {() => void} change May replace the focused control.
 */
export function keepingFocus(element, change) {
  const restoreFocus = noteFocus(element);
  change();
  restoreFocus();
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
