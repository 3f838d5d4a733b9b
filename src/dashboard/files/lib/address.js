// A page's address is the URL's fragment, such as #/links?tag=sale, so nginx needs no rewrite rules.

/** @typedef {Record<string, string | number | null | undefined>} Query */

/** @param {Query} query Empty values are left out. */
export function queryString(query) {
  const pairs = Object.entries(query).filter(([, value]) => value);
  const text = pairs.map(([name, value]) => `${name}=${encodeURIComponent(String(value))}`).join('&');
  return text && `?${text}`;
}

/**
 * It stays on the chosen domain, unless the query has a `namespace`.
 * @param {string} page
 * @param {Query} [query]
 */
export const addressOf = (page, query = {}) =>
  `#/${page}${queryString({ namespace: currentAddress().query.namespace, ...query })}`;

export function currentAddress() {
  const [page, ...query] = location.hash.replace(/^#\/?/, '').split('?');
  return { page: page || 'links', query: Object.fromEntries(new URLSearchParams(query.join('?'))) };
}

/**
 * Notes a page's state in its address, for a reload or the back button, without drawing it again.
 * @param {Query} changes
 */
export function updateAddress(changes) {
  const { page, query } = currentAddress();
  history.replaceState(history.state, '', addressOf(page, { ...query, ...changes }));
}
