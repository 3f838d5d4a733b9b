// The box that makes a link: paste, Enter, and Enter again to copy.
import { refreshAll } from '../lib/current.js';
import { fill, h, outsideLink } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, submitButton } from '../parts/controls.js';
import { copyText, livePart, toast } from '../parts/feedback.js';
import { describeWarning, form, input, verbatim } from '../parts/form.js';
import { showQrCode } from './actions.js';
import { edit } from './editor.js';
import { linkOptions } from './options.js';
import { createLink, linkReader } from './requests.js';
import { stateBadge, stateNote } from './state.js';

/**
 * Shows the new link for as long as the page is open, and so has to notice when it stops working.
 * @param {{ link: Link, isNew: boolean }} made
 * @param {string[]} cautions Its warnings in words. They go once the link is edited.
 * @param {Caller} caller
 * @param {AbortSignal} signal
 */
function banner({ link: first, isNew }, cautions, caller, signal) {
  const read = linkReader(first.code);
  const ready = isNew ? t('Your short link is ready') : t('You already had this link');
  /** @param {Link} link */
  const settings = (link) => JSON.stringify([link.url, link.expires_at, link.expired_url, link.viewers, link.rules]);

  /** @param {Link | null} link */
  function draw(link) {
    if (!link) {
      return h('p', { class: 'created' }, t('{link} has been renamed, handed over or erased.', { link: shortName(first) }));
    }
    const isLive = link.state === 'live';
    const holding = settings(link) === settings(first) ? cautions : [];
    const mend = () => edit(link.code, caller, { warnings: holding.length > 0 ? first.warnings : [] });
    return h(
      'div',
      { class: 'created' },
      h(
        'div',
        {},
        h('small', {}, isLive ? ready : [stateBadge(link), ' ', t('This link does not redirect now')]),
        outsideLink(link.short_url, shortName(link)),
        stateNote(link, caller),
        holding.map((text) => h('p', { class: 'why warn' }, text)),
      ),
      link.state !== 'deleted' &&
        h(
          'div',
          { class: 'actions' },
          button(t('Copy'), () => copyText(link.short_url), { icon: 'copy', kind: 'primary' }),
          button(t('QR code'), () => showQrCode(link), { icon: 'qr' }),
          (holding.length > 0 || !isLive) && button(t('Correct it'), mend, { icon: 'edit' }),
        ),
    );
  }

  return livePart(signal, read, draw, first).element;
}

/**
 * @param {PageContext} context
 * @param {() => void} oncreate
 */
export function shortener({ caller, signal }, oncreate) {
  const url = input('url', {
    ...verbatim,
    'inputmode': 'url',
    'required': true,
    'placeholder': t('Paste a long URL'),
    'aria-label': t('Long URL'),
    'data-start': true,
  });
  const folded = h('details');
  const outcome = h('div', { role: 'status' });
  let shown = new AbortController();
  let options = resetOptions();

  function resetOptions() {
    const fresh = linkOptions(caller, url);
    fill(
      folded,
      h('summary', {}, t('Options')),
      fresh.element,
      h('div', { class: 'actions' }, submitButton(t('Create the link'))),
    );
    folded.open = false;
    return fresh;
  }

  async function create() {
    shown.abort();
    shown = new AbortController();
    fill(outcome);
    const [sent, chosen] = [url.value, options.changes()];
    // The next URL can be pasted over this one at once.
    if (document.activeElement === url) {
      url.select();
    }
    const made = await createLink({ url: sent, ...chosen }).catch((error) => {
      fill(outcome, url.value !== sent && h('p', { class: 'why bad' }, t('Not shortened: {url}', { url: sent })));
      throw error;
    });
    if (signal.aborted) {
      toast(`${t('Your short link is ready')} · ${shortName(made.link)}`);
      refreshAll();
      return;
    }
    const cautions = made.link.warnings.map((warning) => describeWarning(element, warning));
    const added = url.value.startsWith(sent) ? url.value.slice(sent.length).trim() : null;
    if (added === '' || /^https?:\/\//i.test(added ?? '')) {
      url.value = added ?? '';
    }
    const isUntouched = JSON.stringify(options.changes()) === JSON.stringify(chosen);
    if (isUntouched) {
      options = resetOptions();
    }
    fill(outcome, banner(made, cautions, caller, AbortSignal.any([signal, shown.signal])));
    if (isUntouched && url.value === '') {
      outcome.querySelector('button')?.focus();
    }
    oncreate();
  }

  const element = form(create, h('div', { class: 'line' }, url, submitButton(t('Shorten'))), folded);
  return h('section', { 'class': 'card shortener', 'aria-label': t('New link') }, element, outcome);
}
