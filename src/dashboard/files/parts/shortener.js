// The box that makes a link: paste, Enter, and Enter again to copy.
import { send } from '../lib/api.js';
import { fill, h, outsideLink } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, submitButton } from './controls.js';
import { copyText } from './feedback.js';
import { form, input, verbatim } from './form.js';
import { showQrCode } from './link_actions.js';
import { linkOptions } from './link_options.js';

/** @param {() => void} oncreate */
export function shortener(oncreate) {
  const url = input('url', {
    ...verbatim,
    inputmode: 'url',
    required: true,
    placeholder: t('Paste a long URL'),
    'aria-label': t('Long URL'),
    'data-start': true,
  });
  const folded = h('details');
  const outcome = h('div', { role: 'status' });
  let options = resetOptions();

  function resetOptions() {
    const fresh = linkOptions();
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
    fill(outcome);
    const response = await send('POST', 'links', { body: { url: url.value, ...options.changes() } });
    /** @type {Link} */
    const link = await response.json();
    url.value = '';
    options = resetOptions();
    const copy = button(t('Copy'), () => copyText(link.short_url), { icon: 'copy', kind: 'primary' });
    const note = response.status === 201 ? t('Your short link is ready') : t('You already had this link');
    fill(
      outcome,
      h(
        'div',
        { class: 'created' },
        h('div', {}, h('small', {}, note), outsideLink(link.short_url, shortName(link))),
        h(
          'div',
          { class: 'actions' },
          copy,
          button(t('QR code'), () => showQrCode(link), { icon: 'qr' }),
        ),
      ),
    );
    copy.focus();
    oncreate();
  }

  const line = h('div', { class: 'line' }, url, submitButton(t('Shorten')));
  return h('section', { class: 'card shortener', 'aria-label': t('New link') }, form(create, line, folded), outcome);
}
