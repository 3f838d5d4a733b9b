// The calls about links that take more than one plain request.
import { currentAddress } from '../lib/address.js';
import { ApiError, call, path, send } from '../lib/api.js';
import { recall, remember } from '../lib/drafts.js';

/**
 * A request whose answer was lost is repeated with the same Idempotency-Key, and so gets that answer.
 * @param {Record<string, unknown>} body
 * @returns {Promise<{ link: Link, isNew: boolean }>}
 */
export async function createLink(body) {
  const request = JSON.stringify([currentAddress().query.namespace, body]);
  const earlier = recall('unanswered');
  const key = earlier?.request === request ? earlier.key : crypto.getRandomValues(new Uint32Array(4)).join('-');
  remember('unanswered', { request, key }, Boolean(body.password));
  try {
    const response = await send('POST', 'links', { body, headers: { 'Idempotency-Key': key } });
    const link = await response.json();
    remember('unanswered');
    return { link, isNew: response.status === 201 };
  } catch (error) {
    // A gateway's failure, or a refusal at the door, says nothing of the first attempt.
    if (error instanceof ApiError && [400, 409].includes(error.status)) {
      remember('unanswered');
    }
    throw error;
  }
}

/**
 * The link as it is now, and a way to change it that fails with 412 if someone else has been quicker.
 * @param {string} code
 */
export async function loadForChange(code) {
  const response = await send('GET', path`links/${code}`);
  const headers = { 'If-Match': response.headers.get('ETag') ?? '*' };
  return {
    link: /** @type {Link} */ (await response.json()),
    /** @type {(body: object) => Promise<Link>} */
    patch: (body) => call('PATCH', path`links/${code}`, { body, headers }),
  };
}

/**
 * Makes a function that reads one link again and again, and goes on when it has been deleted.
 * @param {string} code
 * @returns {(signal: AbortSignal) => Promise<Link | null>} Null if there is none that the caller may see.
 */
export function linkReader(code) {
  let isGone = false;

  /** @param {AbortSignal} signal */
  async function findDeleted(signal) {
    /** @type {{ links: Link[] }} */
    const { links } = await call('GET', 'links', { query: { deleted: 'true', q: code, limit: 1000 }, signal });
    return links.find((link) => link.code === code) ?? null;
  }

  return async (signal) => {
    const deleted = isGone && (await findDeleted(signal));
    if (deleted) {
      return deleted;
    }
    isGone = false;
    return call('GET', path`links/${code}`, { signal }).catch((error) => {
      isGone = error instanceof ApiError && error.status === 404;
      return isGone ? findDeleted(signal) : Promise.reject(error);
    });
  };
}

/** @param {string} tag */
export const foldTag = (tag) => tag.normalize('NFKC').replace(/^#/, '').toLowerCase();

/** Makes the function that fetches pages of links. */
export function linkSource() {
  let pinnedCode = '';

  /**
   * @param {Record<string, string>} filter
   * @param {{ cursor: string, limit: number }} page
   * @param {AbortSignal} signal
   * @returns {Promise<[Link[], string | null]>}
   */
  return async ({ q, tag, ...others }, page, signal) => {
    // The API's own filter minds a tag's case. Its search for #tag does not, but also finds longer tags.
    const search = tag && !q ? `#${tag.replace(/^[#＃]/, '')}` : q;
    const query = { ...others, ...page, q: search, ...(tag && q && { limit: 100 }) };
    /** @type {{ links: Link[], next_cursor: string | null }} */
    const { links, next_cursor: next } = await call('GET', 'links', { query, signal });
    if (!page.cursor) {
      pinnedCode = '';
    }
    // Where the search will take more calls, a link with exactly this code need not wait for them.
    const isOnlySearch = q && !tag && !Object.values(others).some(Boolean);
    const isSlow = isOnlySearch && !page.cursor && next && links.length < page.limit;
    /** @type {Link | null} */
    const exact = isSlow ? await call('GET', path`links/${q}`, { signal }).catch(() => null) : null;
    pinnedCode = exact?.code ?? pinnedCode;
    const tagged = links.filter(({ tags }) => !tag || tags.map(foldTag).includes(foldTag(tag)));
    const wanted = tagged.filter(({ code }) => code !== pinnedCode);
    return [exact?.code ? [exact, ...wanted] : wanted, next];
  };
}
