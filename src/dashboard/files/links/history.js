// Who changed a link, and undoing it.
import { eventTypes } from '../admin/events.js';
import { call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { formatTime } from '../lib/format.js';
import { t, translateWord } from '../lib/language.js';
import { button, card } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { attempt, toast } from '../parts/feedback.js';
import { pagedPart } from '../parts/paging.js';
import { changeList } from './changes.js';
import { afterSaving } from './editor.js';
import { loadForChange } from './requests.js';

/** @param {LinkEvent} event */
const undoable = ({ type, changes }) =>
  type === 'link.updated' ? Object.keys(changes).filter((name) => !['has_password', 'taken_down'].includes(name)) : [];

/**
 * Shows what it would replace, since the same fields may have been changed again.
 * @param {string} code
 * @param {LinkEvent} event
 * @param {Caller} caller
 */
async function undo(code, event, caller) {
  const { link, patch } = await loadForChange(code);
  const changes = undoable(event)
    .map((name) => /** @type {const} */ ([name, { from: Reflect.get(link, name), to: event.changes[name].from }]))
    .filter(([, { from, to }]) => JSON.stringify(from) !== JSON.stringify(to));
  if (changes.length === 0) {
    toast(t('The link is already as it was before this change.'));
    return;
  }
  openFormDialog(
    {
      title: t('Undo this change?'),
      action: t('Undo'),
      submit: () => patch(Object.fromEntries(changes.map(([name, { to }]) => [name, to]))),
      done: (changed) => afterSaving(link, changed, caller),
    },
    changeList(Object.fromEntries(changes)),
    'has_password' in event.changes && h('p', { class: 'notice' }, t('The password stays as it is now.')),
  );
}

/**
 * @param {string} code
 * @param {PageContext} context
 * @param {boolean} mayUndo
 */
export function historyCard(code, { caller, signal }, mayUndo) {
  /** @param {LinkEvent} event */
  const entry = (event) =>
    h(
      'li',
      { 'data-key': event.id },
      h(
        'header',
        {},
        h('strong', {}, translateWord(eventTypes, event.type)),
        h('small', {}, [formatTime(event.time), event.actor].filter(Boolean).join(' · ')),
        mayUndo && undoable(event).length > 0 && button(t('Undo'), () => attempt(() => undo(code, event, caller))),
      ),
      ['link.created', 'link.updated'].includes(event.type) && changeList(event.changes),
    );
  const list = pagedPart(signal, {
    name: 'history',
    live: true,
    async fetch(query, fetching) {
      /** @type {{ events: LinkEvent[], next_cursor: string | null }} */
      const page = await call('GET', path`links/${code}/history`, { query, signal: fetching });
      return [page.events, page.next_cursor];
    },
    draw: (events) => h('ol', { class: 'history' }, events.map(entry)),
    empty: () => h('p', { class: 'soft' }, t('No changes are on record.')),
  });
  return card(t('History'), list.element);
}
