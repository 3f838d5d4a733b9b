// Starts the dashboard, and shows the page that the address names.
import { signInPage } from './accounts/sign_in.js';
import { teamPage } from './accounts/team.js';
import { teamsPage } from './accounts/teams.js';
import { userPage } from './accounts/user.js';
import { usersPage } from './accounts/users.js';
import { backupPage } from './admin/backup.js';
import { blocksPage } from './admin/blocks.js';
import { eventsPage } from './admin/events.js';
import { fleetPage } from './admin/fleet.js';
import { nodePage } from './admin/node.js';
import { hideSpread } from './admin/spread.js';
import { webhookPage } from './admin/webhook.js';
import { webhooksPage } from './admin/webhooks.js';
import { addressOf, currentAddress } from './lib/address.js';
import { byId, fill, h } from './lib/dom.js';
import { forgetDrafts, keepDraftsFor } from './lib/drafts.js';
import { language, t } from './lib/language.js';
import { checkSession, forgetSession, resumeSession, session, signOut, wayBack } from './lib/session.js';
import { applyTheme } from './lib/theme.js';
import { campaignsPage } from './pages/campaigns.js';
import { linkPage } from './pages/link.js';
import { linksPage } from './pages/links.js';
import { overviewPage } from './pages/overview.js';
import { sheetsPage } from './pages/sheets.js';
import { transferPage } from './pages/transfer.js';
import { pageHeading } from './parts/controls.js';
import { closeDialogs, resumeDialog } from './parts/dialog.js';
import { attempt, describeError, emptyState, errorState, loadingState } from './parts/feedback.js';
import { sidebar } from './parts/sidebar.js';

/** @type {Map<string, (context: PageContext) => import('./lib/dom.js').Child>} */
const pages = new Map(
  Object.entries({
    links: linksPage,
    link: linkPage,
    overview: overviewPage,
    campaigns: campaignsPage,
    sheets: sheetsPage,
    transfer: transferPage,
    account: userPage,
    users: usersPage,
    user: userPage,
    blocks: blocksPage,
    teams: teamsPage,
    team: teamPage,
    events: eventsPage,
    webhooks: webhooksPage,
    webhook: webhookPage,
    backup: backupPage,
    fleet: fleetPage,
    node: nodePage,
  }),
);

let shownPage = new AbortController();

function missingPage() {
  const home = h('a', { href: addressOf('links') }, t('Links'));
  return [pageHeading(t('Not found')), emptyState('search', t('There is no such page'), t('Check the address.'), home)];
}

function leave() {
  return attempt(async () => {
    await signOut();
    forgetDrafts();
    history.replaceState(null, '', addressOf('links'));
    draw();
  });
}

/** @param {string} [notice] Says why the user has changed. */
function draw(notice) {
  const { caller } = session;
  shownPage.abort();
  shownPage = new AbortController();
  closeDialogs({ toResume: !caller });
  keepDraftsFor(caller?.name);
  document.documentElement.lang = language();
  if (!caller || wayBack) {
    hideSpread();
    fill(
      byId('app'),
      signInPage(() => (wayBack ? location.replace(wayBack) : draw()), notice),
    );
    document.querySelector('input')?.focus();
    return;
  }
  const { page, query } = currentAddress();
  const content = (pages.get(page) ?? missingPage)({ caller, query, signal: shownPage.signal });
  const main = h('main', { tabindex: -1 }, notice && h('p', { class: 'notice', role: 'alert' }, notice), content);
  fill(byId('app'), h('div', { class: 'shell' }, sidebar(caller, page, main, leave), main));
  scrollTo(0, 0);
  // On a touch screen, a focused input would cover the page with a keyboard.
  const first = matchMedia('(pointer: fine)').matches && main.querySelector('[data-start]');
  (first instanceof HTMLElement ? first : main).focus({ preventScroll: true });
  resumeDialog();
}

async function start() {
  fill(byId('app'), loadingState());
  try {
    // A private link has just refused the cookie, if there is one.
    const refusal = wayBack ? undefined : await resumeSession();
    draw(refusal && describeError(refusal));
  } catch (error) {
    fill(byId('app'), errorState(error, start));
  }
}

addEventListener('hashchange', () => session.caller && draw());
addEventListener('languagechange', () => draw());
addEventListener('unauthorized', () => {
  if (session.caller) {
    forgetSession();
    draw(t('Your sign-in has ended. Sign in again to go on.'));
  }
});
for (const type of ['focus', 'storage', 'otheruser']) {
  addEventListener(type, checkSession);
}
addEventListener('callerchange', (event) => {
  const names = { name: session.caller?.name ?? '', before: /** @type {CustomEvent<Caller>} */ (event).detail.name };
  hideSpread();
  draw(
    names.name === names.before ? '' : t('This browser is now signed in as {name}, and no longer as {before}.', names),
  );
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
