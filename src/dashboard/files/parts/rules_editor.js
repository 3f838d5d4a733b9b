// Edits a link's routing rules: conditions, and one destination or a weighted split.
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button, iconButton } from './controls.js';
import { keepingFocus } from './feedback.js';
import { field, input, select, verbatim } from './form.js';

/** @typedef {{ device: string, language: string, country: string, targets: { url: string, weight: string }[] }} Draft */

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
  const drafts = rules.map(toDraft);
  const element = h('div', { class: 'rules' });

  /** @param {() => unknown} change */
  const changing = (change) => () => {
    change();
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
  return { element, read: () => drafts.map(toRule) };
}
