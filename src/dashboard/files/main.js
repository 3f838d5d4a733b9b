// Starts the dashboard, and shows the page that the address names.
import { addressOf, currentAddress } from './lib/address.js';
import { forgetSession, resumeSession, signOut } from './lib/api.js';
import { byId, fill, h } from './lib/dom.js';
import { language, t } from './lib/language.js';
import { applyTheme } from './lib/theme.js';
import { blocksPage } from './pages/blocks.js';
import { linkPage } from './pages/link.js';
import { linksPage } from './pages/links.js';
import { nodePage } from './pages/node.js';
import { overviewPage } from './pages/overview.js';
import { signInPage } from './pages/sign_in.js';
import { transferPage } from './pages/transfer.js';
import { userPage } from './pages/user.js';
import { usersPage } from './pages/users.js';
import { pageHeading } from './parts/controls.js';
import { closeDialogs } from './parts/dialog.js';
import { attempt, emptyState, errorState, loadingState } from './parts/feedback.js';
import { sidebar } from './parts/sidebar.js';

/** @type {Map<string, (context: PageContext) => import('./lib/dom.js').Child>} */
const pages = new Map(
  Object.entries({
    links: linksPage,
    link: linkPage,
    overview: overviewPage,
    transfer: transferPage,
    account: userPage,
    users: usersPage,
    user: userPage,
    blocks: blocksPage,
    node: nodePage,
  }),
);

/** @type {Caller | null} */
let caller = null;
let shownPage = new AbortController();

function missingPage() {
  const home = h('a', { href: addressOf('links') }, t('Links'));
  return [pageHeading(t('Not found')), emptyState('search', t('There is no such page'), t('Check the address.'), home)];
}

/** @param {Caller | null} next */
function changeCaller(next) {
  caller = next;
  draw();
}

function leave() {
  return attempt(async () => {
    await signOut();
    history.replaceState(null, '', addressOf('links'));
    changeCaller(null);
  });
}

/** @param {string} [notice] For the sign-in page. */
function draw(notice) {
  shownPage.abort();
  shownPage = new AbortController();
  closeDialogs();
  document.documentElement.lang = language();
  if (!caller) {
    fill(byId('app'), signInPage(changeCaller, notice));
    document.querySelector('input')?.focus();
    return;
  }
  const { page, query } = currentAddress();
  const content = (pages.get(page) ?? missingPage)({ caller, query, signal: shownPage.signal });
  const main = h('main', { tabindex: -1 }, content);
  fill(byId('app'), h('div', { class: 'shell' }, sidebar(caller, page, main, leave), main));
  scrollTo(0, 0);
  // On a touch screen, a focused input would cover the page with a keyboard.
  const first = matchMedia('(pointer: fine)').matches && main.querySelector('[data-start]');
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
}

async function start() {
  fill(byId('app'), loadingState());
  try {
    changeCaller(await resumeSession());
  } catch (error) {
    fill(byId('app'), errorState(error, start));
  }
}

addEventListener('hashchange', () => caller && draw());
addEventListener('languagechange', () => draw());
addEventListener('unauthorized', () => {
  if (caller) {
    forgetSession();
    caller = null;
    draw(t('Your sign-in has ended. Sign in again to go on.'));
  }
});
addEventListener('keydown', (event) => {
  const search = document.querySelector('input[type="search"]');
  const isTyping = event.target instanceof Element && event.target.closest('input, select, textarea, dialog');
  if (event.key === '/' && !isTyping && search instanceof HTMLElement) {
    event.preventDefault();
    search.focus();
  }
});

applyTheme();
start();
