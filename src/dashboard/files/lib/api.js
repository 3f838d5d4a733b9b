// The REST API, called for the tab's user and for the domain that the address names.
import { currentAddress, queryString } from './address.js';
import { t } from './language.js';
import { tabStorage } from './storage.js';

/** @param {string} name */
export const setting = (name) =>
  /** @type {HTMLMetaElement} */ (document.querySelector(`meta[name="shortlink-${name}"]`)).content;

const prefix = setting('api');

export class ApiError extends Error {
  /**
   * @param {number} status Zero if there was no reply.
   * @param {Problem} problem
   */
  constructor(status, problem) {
    super(problem.detail);
    this.status = status;
    this.kind = problem.error ?? '';
    this.field = problem.field ?? '';
    this.reason = problem.reason ?? '';
    this.values = problem.values ?? {};
    this.problem = problem;
  }
}

/**
 * @typedef {object} Options
 * @property {import('./address.js').Query} [query]
 * @property {object} [body] Sent as JSON, unless it is a Blob.
 * @property {Record<string, string>} [headers]
 * @property {AbortSignal} [signal]
 * @property {string} [key] In place of the signed-in user's.
 * @property {string} [user] In place of the signed-in user's name. Nothing is done if the caller is another.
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
export async function send(method, route, options = {}) {
  const { body, signal, key = tabStorage.get('key'), user = tabStorage.get('user') } = options;
  const query = { namespace: currentAddress().query.namespace, ...options.query };
  const headers = new Headers(options.headers);
  if (user) {
    headers.set('X-Expected-User', user);
  }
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
  if (response.ok) {
    return response;
  }
  const refusal = await refusalOf(response);
  if (refusal.status === 401) {
    dispatchEvent(new Event('unauthorized'));
  } else if (refusal.reason === 'other_user') {
    dispatchEvent(new Event('otheruser'));
  }
  throw refusal;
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

/** @param {unknown} error Of a call. Anything but a 404 is thrown again. */
export const nullIfMissing = (error) =>
  error instanceof ApiError && error.status === 404 ? null : Promise.reject(error);
