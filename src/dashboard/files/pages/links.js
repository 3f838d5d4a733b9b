// Making links, and finding them again.
import { addressOf, updateAddress } from '../lib/address.js';
import { call, path } from '../lib/api.js';
import { fill, h, outsideLink } from '../lib/dom.js';
import { dateElement, formatCompact, formatNumber, shortName } from '../lib/format.js';
import { icon } from '../lib/icons.js';
import { t } from '../lib/language.js';
import { button, pageHeading } from '../parts/controls.js';
import { emptyState, keepingFocus } from '../parts/feedback.js';
import { field, input, verbatim } from '../parts/form.js';
import { linkBadges, linkButtons } from '../parts/link_actions.js';
import { pagedPart } from '../parts/paging.js';
import { shortener } from '../parts/shortener.js';

const typingPause = 250;

/**
 * @param {Link} link
 * @param {Caller} caller
 */
function linkSummary(link, caller) {
  /**
   * @param {string} filter
   * @param {string} value
   * @param {string} mark
   */
  const chip = (filter, value, mark) =>
    h('a', { class: `chip ${filter}`, href: addressOf('links', { [filter]: value }), title: value }, mark, value);
  const name = h('a', { href: addressOf('link', { code: link.code }) }, shortName(link));
  return h(
    'div',
    { class: 'summary' },
    h('div', { class: 'name' }, name, linkBadges(link), link.title && h('span', { class: 'title' }, link.title)),
    h('div', { class: 'destination' }, outsideLink(link.url)),
    h(
      'div',
      { class: 'labels' },
      dateElement(link.created_at),
      link.owner && link.owner !== caller.name && chip('owner', link.owner, '@'),
      link.campaign && chip('campaign', link.campaign, ''),
      link.tags.map((tag) => chip('tag', tag, '#')),
    ),
  );
}

/**
 * @param {Link} first
 * @param {Caller} caller
 * @param {() => void} ondelete
 */
function linkRow(first, caller, ondelete) {
  const row = h('li');
  /** @param {Link} link */
  function draw(link) {
    const label = link.clicks === 1 ? t('1 click') : t('{count} clicks', { count: formatNumber(link.clicks) });
    const href = addressOf('link', { code: link.code });
    const clicks = h(
      'a',
      { class: 'clicks', href, title: label, 'aria-label': label },
      icon('chart'),
      formatCompact(link.clicks),
    );
    keepingFocus(row, () => fill(row, linkSummary(link, caller), clicks, linkButtons(link, draw, ondelete)));
  }
  draw(first);
  return row;
}

/**
 * A pasted short link is searched for by its code. Any link shows how short links start.
 * @param {string} text
 * @param {AbortSignal} signal
 */
async function codeOrText(text, signal) {
  /** @type {Link | undefined} */
  const sample = text.includes('/')
    ? (await call('GET', 'links', { query: { limit: 1 }, signal })).links[0]
    : undefined;
  const base = sample && shortName(sample).slice(0, -sample.code.length);
  const pasted = shortName({ short_url: text });
  return base && pasted.startsWith(base) ? pasted.slice(base.length) : text;
}

/** Makes the function that fetches pages of links. */
function linkSource() {
  let pinnedCode = '';

  /**
   * @param {Record<string, string>} filter
   * @param {{ cursor: string, limit: number }} page
   * @param {AbortSignal} signal
   * @returns {Promise<[Link[], string | null]>}
   */
  return async (filter, page, signal) => {
    const q = await codeOrText(filter.q, signal);
    /** @type {{ links: Link[], next_cursor: string | null }} */
    const { links, next_cursor: next } = await call('GET', 'links', { query: { ...filter, ...page, q }, signal });
    if (page.cursor) {
      return [links.filter((link) => link.code !== pinnedCode), next];
    }
    // Where the search will take more calls, a link with exactly this code need not wait for them.
    const isSlow = next && links.length < page.limit && q && !filter.tag && !filter.campaign && !filter.owner;
    /** @type {Link | null} */
    const exact = isSlow ? await call('GET', path`links/${q}`, { signal }).catch(() => null) : null;
    pinnedCode = exact?.code ?? '';
    return [[...(exact?.code ? [exact] : []), ...links.filter((link) => link.code !== pinnedCode)], next];
  };
}

const fetchLinks = linkSource();

/** @param {PageContext} context */
export function linksPage({ caller, query, signal }) {
  const labels = {
    q: t('Search links'),
    tag: t('Tag'),
    campaign: t('Campaign'),
    ...(caller.admin && { owner: t('Owner') }),
  };
  const inputs = Object.entries(labels).map(([name, label]) =>
    input(name, { ...verbatim, type: 'search', placeholder: label, value: query[name] }),
  );
  const filter = () => Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()]));

  let timer = 0;
  signal.addEventListener('abort', () => clearTimeout(timer));
  function applyFilter() {
    clearTimeout(timer);
    updateAddress(filter());
    list.restart();
  }
  function clearFilter() {
    inputs.forEach((control) => (control.value = ''));
    applyFilter();
  }
  function oninput() {
    clearTimeout(timer);
    timer = setTimeout(applyFilter, typingPause);
  }

  const list = pagedPart(signal, {
    fetch: (page, fetching) => fetchLinks(filter(), page, fetching),
    draw: (links) =>
      h(
        'ul',
        { class: 'card links' },
        links.map((link) => linkRow(link, caller, () => list.reload())),
      ),
    empty: () =>
      Object.values(filter()).some(Boolean)
        ? emptyState(
            'search',
            t('No link matches'),
            t('Tags and campaigns must match in full.'),
            button(t('Clear the filters'), clearFilter),
          )
        : emptyState('link', t('No links yet'), t('Paste a URL above and press Enter.')),
  });

  const fields = inputs.map((control) => field(control.placeholder, control));
  const filters = h('div', { class: 'filters', role: 'search', oninput }, icon('search'), fields);
  return [pageHeading(t('Links')), shortener(() => signal.aborted || clearFilter()), filters, list.element];
}
