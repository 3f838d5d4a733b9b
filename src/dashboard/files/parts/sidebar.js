// The navigation, which folds into a menu on a phone, and the choice of domain, language and theme.
import { addressOf, currentAddress } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { language, t } from '../lib/language.js';
import { session } from '../lib/session.js';
import { preferences } from '../lib/storage.js';
import { applyTheme } from '../lib/theme.js';
import { button, iconButton } from './controls.js';
import { field, select } from './form.js';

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

/** @type {Record<string, string | undefined>} The list to which a page about one thing belongs. */
const sections = { link: 'links', user: 'users', team: 'teams', webhook: 'webhooks' };

/** @param {string} page Where to go on the other domain. */
function domainPicker(page) {
  const { namespace = '' } = currentAddress().query;
  /** @type {[string, string][]} */
  const choices = session.domains.map((domain) => [
    domain.default && domain.namespace !== namespace ? '' : domain.namespace,
    domain.base_url.replace(/^https?:\/\/|\/$/g, ''),
  ]);
  if (namespace && !choices.some(([value]) => value === namespace)) {
    choices.push([namespace, namespace]);
  }
  const picker = select('namespace', choices, namespace);
  picker.addEventListener('change', () => location.assign(addressOf(page, { namespace: picker.value })));
  return choices.length > 1 && h('div', { class: 'domain' }, field(t('Domain'), picker));
}

/**
 * @param {Caller} caller
 * @param {string} shown The page's name.
 * @param {HTMLElement} main
 * @param {() => unknown} signOut
 */
export function sidebar(caller, shown, main, signOut) {
  const section = sections[shown] ?? shown;
  const reachesAccounts = caller.scope === 'all' || caller.scope === 'read';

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
    item('campaigns', 'flag', t('Campaigns')),
    item('sheets', 'sheet', t('Sheets')),
    item('transfer', 'transfer', t('Import and export')),
    reachesAccounts && [item('teams', 'team', t('Teams')), item('account', 'key', t('My account'))],
    caller.admin &&
      reachesAccounts && [
        h('p', {}, t('Administration')),
        item('users', 'users', t('Users')),
        item('blocks', 'block', t('Blocks')),
        item('events', 'journal', t('Events')),
        item('webhooks', 'send', t('Webhooks')),
        item('backup', 'download', t('Backup')),
        item('fleet', 'fleet', t('Fleet')),
        item('node', 'node', t('This node')),
      ],
  );
  const who = h(
    'div',
    { class: 'who' },
    h('span', { title: caller.name }, caller.name),
    caller.signed_in_with === 'single_sign_on'
      ? h('small', { title: t('To sign out, end your session at the provider.') }, t('Single sign-on'))
      : iconButton('leave', t('Sign out'), signOut),
  );
  const skip = button(t('Skip to the content'), () => main.focus());
  skip.classList.add('skip');
  const drawer = h('div', { class: 'drawer' }, navigation, preferencePickers(), who);
  return h('header', { class: 'sidebar' }, skip, brand(), domainPicker(section), menu, drawer);
}
