// Choosing links in the list, across its pages, and changing them together.
import { showSpread } from '../admin/spread.js';
import { call } from '../lib/api.js';
import { refreshAll } from '../lib/current.js';
import { fill, h } from '../lib/dom.js';
import { formatNumber, shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, table } from '../parts/controls.js';
import { openDialog, openFormDialog } from '../parts/dialog.js';
import { attempt, describeProblem, toast } from '../parts/feedback.js';
import { field, input } from '../parts/form.js';
import { deletionNotes } from './actions.js';
import { fromLocalTime, ownerField, timeInput, toList } from './options.js';
import { foldTag } from './requests.js';

/** @typedef {{ done: number, refused: [Link, Problem][] }} Outcome */

/** @param {Outcome} outcome */
function report({ done, refused }) {
  if (refused.length === 0) {
    toast(t('Done for {count} of them', { count: formatNumber(done) }));
    return;
  }
  const rows = refused.map(([link, problem]) => [shortName(link), describeProblem(problem)]);
  const dialog = openDialog(
    t('{done} done, {refused} refused', { done: formatNumber(done), refused: formatNumber(refused.length) }),
    table([t('Short link'), t('Reason')], rows),
    h(
      'div',
      { class: 'actions' },
      button(t('Done'), () => dialog.close()),
    ),
  );
}

/**
 * The API removes a tag only as it is spelled, so this adds the links' own spellings.
 * @param {string[]} typed
 * @param {Link[]} links
 */
function spellings(typed, links) {
  const wanted = typed.map(foldTag);
  return [...new Set([...typed, ...links.flatMap(({ tags }) => tags).filter((tag) => wanted.includes(foldTag(tag)))])];
}

/**
 * @param {import('../parts/form.js').Values} values
 * @param {Link[]} links
 */
function readEdit({ text }, links) {
  const given = ['campaign', 'channel', 'owner'].filter(text).map((name) => [name, text(name)]);
  const expiry = fromLocalTime(text('expires_at'));
  const set = { ...Object.fromEntries(given), ...(expiry && { expires_at: expiry }) };
  const added = toList(text('add_tags'));
  const removed = spellings(toList(text('remove_tags')), links).filter((tag) => !added.includes(tag));
  const edit = { set, add_tags: added, remove_tags: removed };
  if (Object.values(edit).every((part) => Object.keys(part).length === 0)) {
    throw new Error(t('Fill in what is to change.'));
  }
  return edit;
}

/** @param {Caller} caller */
export function selection(caller) {
  /** @type {Map<string, Link>} */
  const chosen = new Map();
  /** @type {Map<HTMLInputElement, Link>} The boxes on this page of the list. */
  const boxes = new Map();
  /** @type {HTMLInputElement} */
  const all = h('input', { type: 'checkbox', onchange: () => choose([...boxes.values()], all.checked) });
  const bar = h('section', { 'class': 'selection', 'aria-label': t('Selection'), 'hidden': true });

  /**
   * @param {Link[]} links
   * @param {boolean} isChosen
   */
  function choose(links, isChosen) {
    links.forEach((link) => (isChosen ? chosen.set(link.code, link) : chosen.delete(link.code)));
    draw();
  }
  const clear = () => choose([...chosen.values()], false);

  /**
   * Those that were refused stay chosen.
   * @param {'edit' | 'delete'} action
   * @param {{ set?: { enabled?: boolean }, erase?: boolean }} body
   * @returns {Promise<Outcome>}
   */
  async function apply(action, body) {
    const links = [...chosen.values()];
    const { results } = await call('POST', `batch/${action}`, { body: { codes: [...chosen.keys()], ...body } });
    const done = links.filter((_, index) => !results[index].error);
    choose(done, false);
    if (done.length > 0 && (action === 'delete' || body.set?.enabled === false)) {
      showSpread();
    }
    /** @type {Outcome['refused']} */
    const refused = links.flatMap((link, index) => (results[index].error ? [[link, results[index]]] : []));
    return { done: done.length, refused };
  }

  /** @param {boolean} enabled */
  const enabling = (enabled) => () => attempt(() => apply('edit', { set: { enabled } }).then(report).then(refreshAll));

  const edit = () =>
    openFormDialog(
      {
        title: t('Edit the selection ({count})', { count: formatNumber(chosen.size) }),
        subject: 'selection',
        action: t('Save'),
        submit: async (values) => apply('edit', readEdit(values, [...chosen.values()])),
        done: report,
      },
      h('p', { class: 'soft' }, t('What you leave empty stays as it is.')),
      field(t('Add tags'), input('add_tags'), t('Separate them with commas.')),
      field(t('Remove tags'), input('remove_tags')),
      field(t('Campaign'), input('campaign')),
      field(t('Channel'), input('channel')),
      field(t('Expires'), timeInput('expires_at'), t('In your time zone.')),
      ownerField(caller),
    );

  const remove = () =>
    openFormDialog(
      {
        title: t('Delete the selection ({count})?', { count: formatNumber(chosen.size) }),
        action: t('Delete'),
        dangerous: true,
        submit: ({ checked }) => apply('delete', { erase: checked('erase') }),
        done: report,
      },
      deletionNotes(),
    );

  const count = h('strong', { role: 'status' });
  fill(
    bar,
    count,
    button(t('Edit'), edit, { icon: 'edit' }),
    button(t('Disable'), enabling(false), { icon: 'pause' }),
    button(t('Enable'), enabling(true), { icon: 'play' }),
    button(t('Delete'), remove, { icon: 'trash' }),
    button(t('Select none'), clear, { kind: 'quiet' }),
  );

  function draw() {
    boxes.forEach((link, box) => (box.checked = chosen.has(link.code)));
    const ticked = [...boxes.keys()].filter((box) => box.checked).length;
    all.checked = ticked > 0 && ticked === boxes.size;
    all.indeterminate = ticked > 0 && !all.checked;
    all.disabled = boxes.size === 0;
    if (chosen.size === 0 && bar.contains(document.activeElement)) {
      all.focus({ preventScroll: true });
    }
    bar.hidden = chosen.size === 0;
    fill(count, t('{count} selected', { count: formatNumber(chosen.size) }));
  }

  /**
   * Gives a box for each link of a page, in place of the last page's.
   * @param {Link[]} links
   */
  function boxesFor(links) {
    boxes.clear();
    for (const link of links) {
      const label = t('Select {link}', { link: shortName(link) });
      const box = h('input', { 'type': 'checkbox', 'aria-label': label });
      box.addEventListener('change', () => choose([link], box.checked));
      boxes.set(box, link);
    }
    draw();
    return new Map([...boxes].map(([box, link]) => [link, box]));
  }

  return { bar, all: h('label', { class: 'check' }, all, t('Select this page')), boxesFor, clear };
}
