// English is written in place, and is the key to the Chinese. So tsc finds every phrase without a translation.
import { chinese } from './chinese.js';
import { preferences } from './storage.js';

/** @typedef {keyof typeof chinese} Phrase */

const browserTag = () => navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? 'en';

export function language() {
  return (preferences.get('language') || browserTag()).startsWith('zh') ? 'zh-Hans' : 'en';
}

/** For dates and numbers, which differ between English-speaking regions. */
export function locale() {
  return language() === 'en' && browserTag().startsWith('en') ? browserTag() : language();
}

/**
 * @param {Phrase} phrase
 * @param {Record<string, string | number>} [values] For its `{names}`.
 */
export function t(phrase, values = {}) {
  const text = language() === 'en' ? phrase : chinese[phrase];
  return text.replace(/\{(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * For words that the API chooses. One that is not in `phrases` is shown as it is.
 * @param {Record<string, Phrase>} phrases
 * @param {string} word
 */
export const translateWord = (phrases, word) => (Object.hasOwn(phrases, word) ? t(phrases[word]) : word);

/**
 * For a `select`.
 * @param {Record<string, Phrase>} phrases By value.
 * @returns {[string, string][]}
 */
export const translatedChoices = (phrases) => Object.entries(phrases).map(([value, phrase]) => [value, t(phrase)]);
