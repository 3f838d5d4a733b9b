// Edits a link's routing rules: conditions, and one destination or a weighted split.
import { fill, h } from '../lib/dom.js';
import { asList } from '../lib/drafts.js';
import { t } from '../lib/language.js';
import { button, iconButton } from '../parts/controls.js';
import { keepingFocus } from '../parts/feedback.js';
import { field, input, select, verbatim } from '../parts/form.js';

/** @typedef {{ url: string, weight: string }} Target */
/** @typedef {{ device: string, language: string, country: string, targets: Target[] }} Draft */

/** @returns {[string, string][]} */
export const deviceChoices = () => [
  ['', t('Any')],
  ['ios', 'iOS'],
  ['android', 'Android'],
  ['mobile', t('Mobile')],
  ['desktop', t('Desktop')],
];

/**
 * @param {Rule} rule
 * @returns {Draft}
 */
function toDraft(rule) {
  const targets = rule.split ?? [{ url: rule.url ?? '', weight: 1 }];
  return {
    device: '',
    language: '',
    country: '',
    ...rule.if,
    targets: targets.map(({ url, weight }) => ({ url, weight: String(weight) })),
  };
}

/**
 * @param {Draft} draft
 * @returns {Rule}
 */
function toRule({ targets, ...conditions }) {
  const given = Object.entries(conditions).filter(([, value]) => value);
  const split = targets.map(({ url, weight }) => ({ url, weight: Number(weight) }));
  return { if: Object.fromEntries(given), ...(split.length > 1 ? { split } : { url: split[0].url }) };
}

/**
 * Keeps a draft's property equal to a control's value.
 * @template {string} Key
 * @param {HTMLInputElement | HTMLSelectElement} control
 * @param {Record<NoInfer<Key>, string>} draft
 * @param {Key} key
 */
function bound(control, draft, key) {
  control.value = draft[key];
  control.addEventListener('input', () => (draft[key] = control.value.trim()));
  return control;
}

/** @param {Rule[]} rules */
export function rulesEditor(rules) {
  let drafts = rules.map(toDraft);
  const read = () => drafts.map(toRule);
  const element = h('div', { 'class': 'rules', 'data-no-draft': true, 'oninput': note });

  // The boxes come and go, so the form keeps all rules as the one value of this input.
  const whole = asList(
    input('rules', { 'hidden': true, 'aria-label': t('Routing rules'), 'value': JSON.stringify(read()) }),
    {
      split: (text) => JSON.parse(text).map((/** @type {Rule} */ rule) => JSON.stringify(rule)),
      join: (items) => `[${items.join(',')}]`,
    },
  );
  whole.addEventListener('change', () => {
    drafts = JSON.parse(whole.value).map(toDraft);
    draw();
  });

  function note() {
    whole.value = JSON.stringify(read());
    whole.dispatchEvent(new Event('input', { bubbles: true }));
  }

  /** @param {() => unknown} change */
  const changing = (change) => () => {
    change();
    note();
    keepingFocus(element, draw);
  };

  /**
   * Inputs are named as the API names them in a refusal.
   * @param {Draft} draft
   * @param {string} path
   */
  function targetRows({ targets }, path) {
    const isSplit = targets.length > 1;
    return targets.map((target, index) => {
      const name = isSplit ? `${path}.split[${index}]` : path;
      const url = input(`${name}.url`, { ...verbatim, inputmode: 'url', required: true });
      const weight = input(`${name}.weight`, { type: 'number', min: 0, required: true });
      return h(
        'div',
        { class: 'target' },
        field(t('Send to'), bound(url, target, 'url')),
        isSplit && field(t('Weight'), bound(weight, target, 'weight')),
        isSplit &&
          iconButton(
            'close',
            t('Remove this destination'),
            changing(() => targets.splice(index, 1)),
          ),
      );
    });
  }

  /**
   * @param {Draft} draft
   * @param {number} index
   */
  function ruleBox(draft, index) {
    const path = `rules[${index}]`;
    const title = t('Rule {number}', { number: index + 1 });
    const language = input(`${path}.if.language`, { ...verbatim, placeholder: 'zh' });
    const country = input(`${path}.if.country`, { ...verbatim, placeholder: 'CN', maxlength: 2 });
    const moveUp = changing(() => drafts.splice(index - 1, 2, draft, drafts[index - 1]));
    const split = () => {
      draft.targets.push({ url: '', weight: '1' });
      note();
      draw();
      [...element.children[index].querySelectorAll('input')].find(({ required, value }) => required && !value)?.focus();
    };
    return h(
      'div',
      { class: 'rule', role: 'group', 'aria-label': title },
      h(
        'div',
        { class: 'conditions' },
        field(t('Device'), bound(select(`${path}.if.device`, deviceChoices()), draft, 'device')),
        field(t('Language'), bound(language, draft, 'language')),
        field(t('Country'), bound(country, draft, 'country')),
      ),
      targetRows(draft, path),
      h(
        'header',
        {},
        h('strong', {}, title),
        button(t('Split traffic'), split, { kind: 'quiet' }),
        index > 0 && iconButton('up', t('Move this rule up'), moveUp),
        iconButton(
          'trash',
          t('Remove this rule'),
          changing(() => drafts.splice(index, 1)),
        ),
      ),
    );
  }

  function draw() {
    fill(
      element,
      drafts.map(ruleBox),
      button(
        t('Add a rule'),
        changing(() => drafts.push(toDraft({}))),
        { icon: 'plus' },
      ),
    );
  }

  draw();
  return { element: h('div', {}, element, whole), read };
}
