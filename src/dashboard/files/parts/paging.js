// A list that the API gives in pages. The browser's history remembers the page.
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button } from './controls.js';
import { emptyState, livePart, loadedPart, loadingState } from './feedback.js';

/** @import { Child } from '../lib/dom.js' */

const pageSize = 25;

// A search looks at 100,000 links a call, so a page can take several. After these, the user is asked.
const mostCalls = 20;

/**
 * @template Item
 * @param {AbortSignal} pageSignal
 * @param {object} list
 * @param {(query: { cursor: string, limit: number }, signal: AbortSignal) => Promise<[Item[], string | null]>} list.fetch
 *   Gives items and the next cursor.
 * @param {(items: Item[]) => Child} list.draw
 * @param {() => Child} list.empty
 * @param {string} [list.name] Tells it from another list on the same page.
 * @param {boolean} [list.live] Whether it stays current.
 */
export function pagedPart(pageSignal, { fetch, draw, empty, name = 'cursors', live }) {
  /** @type {string[]} Where each page starts, from the second to the one that is shown. */
  let cursors = history.state?.[name] ?? [];

  /** @param {string[]} next */
  function turnTo(next) {
    cursors = next;
    history.replaceState({ ...history.state, [name]: cursors }, '');
    return part.reload();
  }

  /** @param {string | null} next */
  function pager(next) {
    /** @param {string[]} target */
    const turning = (target) => async () => {
      await turnTo(target);
      if (part.element.getBoundingClientRect().top < 0) {
        part.element.scrollIntoView();
      }
    };
    const back = button(t('Previous'), turning(cursors.slice(0, -1)));
    const on = button(t('Next'), turning([...cursors, next ?? '']));
    back.disabled = cursors.length === 0;
    on.disabled = !next;
    const place = h('span', {}, t('Page {number}', { number: cursors.length + 1 }));
    return !(back.disabled && on.disabled) && h('div', { class: 'pager' }, place, back, on);
  }

  /**
   * @param {AbortSignal} signal
   * @param {(interim: Child) => void} show
   */
  async function load(signal, show) {
    /** @type {Item[]} */
    const items = [];
    /** @type {string | null} */
    let cursor = cursors.at(-1) ?? '';
    for (let calls = 0; cursor !== null && items.length < pageSize && calls < mostCalls; ++calls) {
      if (calls > 0) {
        show(h('div', {}, items.length > 0 && draw(items), loadingState(t('Searching older links…'))));
      }
      const [more, next] = await fetch({ cursor, limit: pageSize - items.length }, signal);
      items.push(...more);
      cursor = next;
    }
    return { items, cursor };
  }

  /** @param {{ items: Item[], cursor: string | null }} page */
  function drawPage({ items, cursor }) {
    if (items.length > 0) {
      return h('div', {}, draw(items), pager(cursor));
    }
    if (cursor === null && cursors.length === 0) {
      return empty();
    }
    const advice = cursor
      ? t('Older links have not been searched yet. Go to the next page.')
      : t('This is the end of the list.');
    return h('div', {}, emptyState('search', t('Nothing on this page'), advice), pager(cursor));
  }

  const part = live
    ? livePart(pageSignal, load, drawPage)
    : loadedPart(pageSignal, (signal, show) => load(signal, show).then(drawPage));
  return { ...part, restart: () => turnTo([]) };
}
