// Making links, and finding them again.
import { addressOf, currentAddress, updateAddress } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { t } from '../lib/language.js';
import { mayChange } from '../links/actions.js';
import { linkSource } from '../links/requests.js';
import { linkRow } from '../links/row.js';
import { selection } from '../links/selection.js';
import { shortener } from '../links/shortener.js';
import { backLink, button, pageHeading, segmented } from '../parts/controls.js';
import { emptyState } from '../parts/feedback.js';
import { field, input, select, verbatim } from '../parts/form.js';
import { pagedPart } from '../parts/paging.js';

const typingPause = 250;

const fetchLinks = linkSource();

/** The list as it was last shown: its filters are in the address, and its page is in the state. */
let lastView = { whose: '', address: '', state: null };

/** @param {Caller} caller */
const listOf = (caller) => `${caller.name} ${addressOf('links')}`;

/** @param {Caller} caller */
const viewOf = (caller) =>
  lastView.whose === listOf(caller) ? lastView : { address: addressOf('links'), state: null };

/** @param {Caller} caller */
export function returnToLinks(caller) {
  const { address, state } = viewOf(caller);
  location.replace(address);
  history.replaceState(state, '');
}

/** @param {Caller} caller */
export function backToLinks(caller) {
  const { address, state } = viewOf(caller);
  const link = backLink(address, t('Links'));
  link.addEventListener('click', (event) => {
    if (!event.ctrlKey && !event.metaKey && !event.shiftKey) {
      event.preventDefault();
      location.assign(address);
      history.replaceState(state, '');
    }
  });
  return link;
}

/** @param {string} [chosen] */
function orderPicker(chosen) {
  /** @type {[string, string][]} */
  const orders = [
    ['', t('Newest first')],
    ['oldest', t('Oldest first')],
    ['clicks', t('Most clicks first')],
  ];
  const picker = select('sort', orders, chosen);
  picker.setAttribute('aria-label', t('Sort'));
  return picker;
}

/** @param {PageContext} context */
export function linksPage(context) {
  const { caller, query, signal } = context;
  const labels = {
    q: t('Search links'),
    tag: t('Tag'),
    campaign: t('Campaign'),
    channel: t('Channel'),
    ...((caller.admin || caller.teams.length > 0 || query.owner) && { owner: t('Owner') }),
  };
  const inputs = Object.entries(labels).map(([name, label]) =>
    input(name, { ...verbatim, type: 'search', placeholder: label, value: query[name] }),
  );
  const order = orderPicker(query.sort);
  let deleted = query.deleted ? 'true' : '';
  const chosen = selection(caller);
  const readFilter = () => ({
    ...Object.fromEntries(inputs.map(({ name, value }) => [name, value.trim()])),
    sort: deleted ? '' : order.value,
    deleted,
  });
  let filter = readFilter();

  let timer = 0;
  signal.addEventListener('abort', () => clearTimeout(timer));
  function applyFilter() {
    clearTimeout(timer);
    filter = readFilter();
    order.hidden = Boolean(deleted);
    chosen.clear();
    updateAddress(filter);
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

  /** @param {Link[]} links */
  function draw(links) {
    const boxes = chosen.boxesFor(links.filter((link) => !deleted && mayChange(link, caller)));
    const rows = links.map((link) => linkRow(link, caller, boxes.get(link)));
    return h('ul', { class: 'card links' }, rows);
  }

  function empty() {
    chosen.boxesFor([]);
    if (inputs.some(({ value }) => value.trim())) {
      const clear = button(t('Clear the filters'), clearFilter);
      return emptyState('search', t('No link matches'), t('Tags and campaigns must match in full.'), clear);
    }
    return deleted
      ? emptyState('trash', t('No deleted links'), t('A link that you delete can be brought back from here.'))
      : emptyState('link', t('No links yet'), t('Paste a URL above and press Enter.'));
  }

  const list = pagedPart(signal, {
    live: true,
    fetch(page, fetching) {
      if (currentAddress().page === 'links') {
        lastView = { whose: listOf(caller), address: location.hash || addressOf('links'), state: history.state };
      }
      return fetchLinks(filter, page, fetching);
    },
    draw,
    empty,
  });

  const kinds = segmented(t('Show'), { '': t('Existing'), 'true': t('Deleted links') }, deleted, (kind) => {
    deleted = kind;
    applyFilter();
  });
  order.hidden = Boolean(deleted);
  order.addEventListener('change', applyFilter);
  const fields = inputs.map((control) => field(control.placeholder, control));
  return [
    pageHeading(t('Links')),
    caller.scope !== 'read' && shortener(context, clearFilter),
    h('div', { class: 'filters', role: 'search', oninput }, icon('search'), fields),
    h('div', { class: 'list-tools' }, chosen.all, order, kinds),
    list.element,
    chosen.bar,
  ];
}
