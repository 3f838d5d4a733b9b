// Who is signed in. The browser has the API's HttpOnly cookie, which all tabs share; a key stays in its own tab.
import { ApiError, call, setting } from './api.js';
import { preferences, tabStorage } from './storage.js';

/** The private link that sent the user here to sign in, as a path that the server has checked. Or empty. */
export const wayBack = setting('next');

export const singleSignOn = Boolean(setting('single-sign-on'));

/** @type {{ caller: Caller | null, domains: Domain[] }} */
export const session = { caller: null, domains: [] };

// For calls that hold whoever the tab takes the caller for, and whichever domain it shows.
const unbound = { user: '', query: { namespace: '' } };

/** @param {Partial<typeof session>} news */
function note(news) {
  Object.assign(session, news);
  tabStorage.set('user', session.caller?.name ?? '');
  tabStorage.set('session', session.caller ? JSON.stringify(session) : '');
}

/** @returns {typeof session} As it was before a reload. */
const noted = () => JSON.parse(tabStorage.get('session') || '{"caller":null,"domains":[]}');

/** @param {unknown} error */
const isOutage = (error) => error instanceof ApiError && (error.status === 0 || error.status >= 500);

/** @param {Caller} caller */
async function begin(caller) {
  const { domains } = await call('GET', 'domains', unbound).catch(noted);
  note({ caller, domains });
}

/** @param {{ name: string, password: string } | { key: string }} body */
async function getCookie(body) {
  const { name } = await call('POST', 'login', { ...unbound, key: '', body });
  preferences.set('cookie', name);
}

/**
 * @param {string} name
 * @param {string} password
 */
export async function signInWithPassword(name, password) {
  await getCookie({ name, password });
  tabStorage.set('key', '');
  await begin(await call('GET', 'me', unbound));
}

/** @param {string} key */
export async function signInWithKey(key) {
  const caller = await call('GET', 'me', { ...unbound, key });
  // Only a cookie goes along to a private link. The dashboard does without one while the store takes no login.
  await getCookie({ key }).catch((error) => wayBack && Promise.reject(error));
  tabStorage.set('key', key);
  await begin(caller);
}

export function forgetSession() {
  if (!tabStorage.get('key')) {
    preferences.set('cookie', '');
  }
  tabStorage.set('key', '');
  note({ caller: null });
}

export async function signOut() {
  const hasCookie = !tabStorage.get('key') || preferences.get('cookie') === tabStorage.get('user');
  tabStorage.set('key', '');
  if (hasCookie) {
    await call('POST', 'logout', unbound).catch((error) => error.status === 401 || Promise.reject(error));
    preferences.set('cookie', '');
  }
  note({ caller: null });
}

/**
 * Goes on as whoever signed in earlier, if that still holds or cannot be checked now.
 * @returns {Promise<ApiError | undefined>} Why they are no longer let in.
 */
export async function resumeSession() {
  try {
    if (tabStorage.get('key') || preferences.get('cookie') || singleSignOn) {
      await begin(await call('GET', 'me', unbound));
    }
  } catch (error) {
    if (isOutage(error) && noted().caller) {
      note(noted());
    } else if (error instanceof ApiError && error.status === 401) {
      forgetSession();
    } else if (error instanceof ApiError && error.status === 403) {
      // Or the login would work again, unseen, once the block is lifted. A blocked address cannot even sign out.
      await signOut().catch(() => {});
      return error;
    } else {
      throw error;
    }
  }
}

/** Asks who the caller is now. For another user, or other rights, it fires `callerchange` with the earlier caller. */
export async function checkSession() {
  const before = session.caller;
  /** @type {Caller | null} */
  const now = before && (await call('GET', 'me', unbound).catch(() => null));
  if (!before || !now || session.caller !== before) {
    return;
  }
  if (now.name === before.name && now.admin === before.admin) {
    note({ caller: Object.assign(before, now) });
  } else {
    note({ caller: now });
    dispatchEvent(new CustomEvent('callerchange', { detail: before }));
  }
}
