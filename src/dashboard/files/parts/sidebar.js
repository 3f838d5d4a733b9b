// The navigation, which folds into a menu on a phone, and the choice of language and theme.
import { addressOf } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { language, t } from '../lib/language.js';
import { preferences } from '../lib/storage.js';
import { applyTheme } from '../lib/theme.js';
import { button, iconButton } from './controls.js';
import { select } from './form.js';

export function brand() {
  const logo = h('img', { src: new URL('../icon.svg', import.meta.url).href, alt: '', width: 28, height: 28 });
  return h('span', { class: 'brand' }, logo, 'Shortlink');
}

export function preferencePickers() {
  const languages = select(
    'language',
    [
      ['en', 'English'],
      ['zh-Hans', '简体中文'],
    ],
    language(),
  );
  languages.setAttribute('aria-label', t('Language'));
  languages.addEventListener('change', () => {
    preferences.set('language', languages.value);
    dispatchEvent(new Event('languagechange'));
  });
  const themes = select(
    'theme',
    [
      ['', t('Auto')],
      ['light', t('Light')],
      ['dark', t('Dark')],
    ],
    preferences.get('theme'),
  );
  themes.setAttribute('aria-label', t('Theme'));
  themes.addEventListener('change', () => {
    preferences.set('theme', themes.value);
    applyTheme();
  });
  return h('div', { class: 'preferences' }, languages, themes);
}

/**
 * @param {Caller} caller
 * @param {string} shown The page's name.
 * @param {HTMLElement} main
 * @param {() => unknown} signOut
 */
export function sidebar(caller, shown, main, signOut) {
  const section = shown === 'link' || shown === 'user' ? `${shown}s` : shown;

  /**
   * @param {string} page
   * @param {import('../lib/icons.js').IconName} picture
   * @param {string} label
   */
  const item = (page, picture, label) =>
    h(
      'a',
      { href: addressOf(page), 'aria-current': page === section && 'page', onclick: () => setOpen(false) },
      icon(picture),
      label,
    );

  /** @param {boolean} isOpen */
  const setOpen = (isOpen) => menu.setAttribute('aria-expanded', String(isOpen));
  const menu = iconButton('menu', t('Menu'), () => setOpen(menu.getAttribute('aria-expanded') !== 'true'));
  menu.classList.add('menu');
  setOpen(false);

  const navigation = h(
    'nav',
    {},
    item('links', 'link', t('Links')),
    item('overview', 'chart', t('Overview')),
    item('transfer', 'transfer', t('Import and export')),
    item('account', 'key', t('My account')),
    caller.admin && [
      h('p', {}, t('Administration')),
      item('users', 'users', t('Users')),
      item('blocks', 'block', t('Blocks')),
      item('node', 'node', t('This node')),
    ],
  );
  const who = h(
    'div',
    { class: 'who' },
    h('span', { title: caller.name }, caller.name),
    iconButton('leave', t('Sign out'), signOut),
  );
  const skip = button(t('Skip to the content'), () => main.focus());
  skip.classList.add('skip');
  const drawer = h('div', { class: 'drawer' }, navigation, preferencePickers(), who);
  return h('header', { class: 'sidebar' }, skip, brand(), menu, drawer);
}
