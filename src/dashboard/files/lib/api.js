// The REST API. A sign-in by password is the API's HttpOnly cookie; one by key lasts as long as the tab.
import { queryString } from './address.js';
import { t } from './language.js';
import { preferences, tabStorage } from './storage.js';

const prefix = /** @type {HTMLMetaElement} */ (document.querySelector('meta[name="shortlink-api"]')).content;

export class ApiError extends Error {
  /**
   * @param {number} status Zero if there was no reply.
   * @param {{ detail: string, error?: string, field?: string }} problem
   */
  constructor(status, problem) {
    super(problem.detail);
    this.status = status;
    this.kind = problem.error ?? '';
    this.field = problem.field ?? '';
  }
}

/**
 * @typedef {object} Options
 * @property {import('./address.js').Query} [query]
 * @property {object} [body] Sent as JSON, unless it is a Blob.
 * @property {AbortSignal} [signal]
 * @property {string} [key] In place of the signed-in user's.
 */

/**
 * A tag for paths, which makes each value one segment.
 * @param {TemplateStringsArray} parts
 * @param {(string | number)[]} values
 */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

/** @param {Response} response */
async function refusalOf(response) {
  const problem = await response.json().catch(() => null);
  const detail = t('The server answered {status} for {url}.', { status: response.status, url: response.url });
  return new ApiError(response.status, problem?.detail ? problem : { detail });
}

/**
 * Throws an ApiError unless the reply is a success.
 * @param {string} method
 * @param {string} route After `v1/`.
 * @param {Options} [options]
 */
export async function send(method, route, { query = {}, body, signal, key = tabStorage.get('key') } = {}) {
  const headers = new Headers();
  if (key) {
    // Not Authorization, which an auth_basic in front of the API would need. Headers are bytes.
    headers.set('X-Api-Key', String.fromCharCode(...new TextEncoder().encode(key)));
  }
  if (body) {
    headers.set('Content-Type', body instanceof Blob ? body.type : 'application/json');
  }
  const request = { method, headers, signal, body: body instanceof Blob ? body : JSON.stringify(body) };
  const response = await fetch(`${prefix}v1/${route}${queryString(query)}`, request).catch(() => {
    throw new ApiError(0, { detail: t('The server cannot be reached. Check your connection.') });
  });
  if (response.status === 401) {
    dispatchEvent(new Event('unauthorized'));
  }
  if (!response.ok) {
    throw await refusalOf(response);
  }
  return response;
}

/**
 * @param {string} method
 * @param {string} route
 * @param {Options} [options]
 * @returns {Promise<any>} The reply's JSON.
 */
export async function call(method, route, options) {
  const response = await send(method, route, options);
  return response.status === 204 ? null : response.json();
}

/**
 * @param {string} name
 * @param {string} password
 * @returns {Promise<Caller>}
 */
export async function signInWithPassword(name, password) {
  const login = await call('POST', 'login', { body: { name, password } });
  preferences.set('cookie', 'set');
  return { name: login.name, admin: login.admin };
}

/**
 * @param {string} key
 * @returns {Promise<Caller>}
 */
export async function signInWithKey(key) {
  const caller = await call('GET', 'me', { key });
  tabStorage.set('key', key);
  return caller;
}

/** @returns {Promise<Caller | null>} Whoever signed in earlier, if that still holds. */
export async function resumeSession() {
  try {
    return tabStorage.get('key') || preferences.get('cookie') ? await call('GET', 'me') : null;
  } catch (error) {
    if (error instanceof ApiError && [401, 403].includes(error.status)) {
      forgetSession();
      return null;
    }
    throw error;
  }
}

export function forgetSession() {
  if (!tabStorage.get('key')) {
    preferences.set('cookie', '');
  }
  tabStorage.set('key', '');
}

export async function signOut() {
  if (!tabStorage.get('key')) {
    await call('POST', 'logout');
  }
  forgetSession();
}
