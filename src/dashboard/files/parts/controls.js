// Buttons, badges, cards and tables.
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';

/** @import { Child } from '../lib/dom.js' */
/** @import { IconName } from '../lib/icons.js' */

// The second click of a double click would hit whatever the first has put there, such as Enable after Disable.
addEventListener(
  'click',
  (event) => {
    if (event.detail > 1 && event.target instanceof Element && event.target.closest('button:not(.pager *)')) {
      event.preventDefault();
      event.stopPropagation();
    }
  },
  true,
);

/**
 * Ignores calls while an earlier one is under way.
 * @param {() => unknown} action
 */
function oneAtATime(action) {
  let isRunning = false;
  return async () => {
    if (!isRunning) {
      isRunning = true;
      try {
        await action();
      } finally {
        isRunning = false;
      }
    }
  };
}

/**
 * @param {string} label
 * @param {() => unknown} action
 * @param {{ icon?: IconName, kind?: 'primary' | 'danger' | 'quiet' }} [look]
 */
export function button(label, action, look = {}) {
  const onclick = oneAtATime(action);
  return h('button', { type: 'button', class: look.kind, onclick }, look.icon && icon(look.icon), label);
}

/**
 * @param {IconName} name
 * @param {string} label For the tooltip and for screen readers.
 * @param {() => unknown} action
 */
export function iconButton(name, label, action) {
  const onclick = oneAtATime(action);
  return h('button', { type: 'button', class: 'quiet square', title: label, 'aria-label': label, onclick }, icon(name));
}

/**
 * @param {string} label
 * @param {'primary' | 'danger'} [kind]
 */
export const submitButton = (label, kind = 'primary') => h('button', { class: kind }, label);

/**
 * @param {string} text
 * @param {'good' | 'warn' | 'bad' | 'plain'} [tone]
 */
export const badge = (text, tone = 'plain') => h('span', { class: `badge ${tone}` }, text);

/**
 * @param {string} title
 * @param {Child[]} content
 */
export function card(title, ...content) {
  return h('section', { class: 'card', 'aria-label': title }, h('h2', {}, title), ...content);
}

/**
 * @param {string} title
 * @param {Child[]} actions
 */
export function pageHeading(title, ...actions) {
  document.title = `${title} · Shortlink`;
  return h('div', { class: 'heading' }, h('h1', {}, title), h('div', { class: 'actions' }, ...actions));
}

/**
 * @param {string} href
 * @param {string} label
 */
export const backLink = (href, label) => h('a', { class: 'back', href }, icon('back'), label);

/**
 * Buttons of which one is pressed.
 * @param {string} label
 * @param {Record<string, string>} choices Labels by value.
 * @param {string} chosen
 * @param {(value: string) => void} onchoose
 */
export function segmented(label, choices, chosen, onchoose) {
  const buttons = Object.entries(choices).map(([value, text]) => {
    const element = button(text, () => {
      buttons.forEach((other) => other.setAttribute('aria-pressed', String(other === element)));
      onchoose(value);
    });
    element.setAttribute('aria-pressed', String(value === chosen));
    return element;
  });
  return h('div', { class: 'segmented', role: 'group', 'aria-label': label }, buttons);
}

/**
 * On a phone each row becomes a block, with the headings beside the values.
 * @param {string[]} headings Empty for a column of buttons.
 * @param {Child[][]} rows
 */
export function table(headings, rows) {
  /** @param {Child[]} cells */
  const row = (cells) =>
    h(
      'tr',
      {},
      cells.map((cell, column) => h('td', { 'data-label': headings[column] }, h('div', {}, cell))),
    );
  const head = headings.map((heading) => (heading ? h('th', { scope: 'col' }, heading) : h('td')));
  return h('table', { class: 'stacking' }, h('thead', {}, h('tr', {}, head)), h('tbody', {}, rows.map(row)));
}

/** @param {[string, Child][]} facts Those without a value are left out. */
export function factList(facts) {
  const known = facts.filter(([, value]) => value || value === 0);
  return h(
    'dl',
    { class: 'facts' },
    known.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, value))),
  );
}

/** @param {[string, string][]} figures Each with its label first. */
export function figureRow(figures) {
  const tiles = figures.map(([label, value]) => h('div', { class: 'card' }, h('dt', {}, label), h('dd', {}, value)));
  return h('dl', { class: 'figures' }, tiles);
}
