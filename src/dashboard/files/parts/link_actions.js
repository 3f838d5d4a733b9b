// What can be done with a link, in the list and on its own page.
import { call, path, send } from '../lib/api.js';
import { h, saveFile } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { badge, button, iconButton } from './controls.js';
import { openDialog, openFormDialog } from './dialog.js';
import { attempt, copyText, loadedPart, toast } from './feedback.js';
import { field, input, verbatim } from './form.js';
import { linkOptions } from './link_options.js';

/** @param {Link} link */
export function showQrCode(link) {
  /** @param {'png' | 'svg'} format */
  const fetchImage = async (format) =>
    (await send('GET', path`links/${link.code}/qr.${format}`, { query: { size: 1024 } })).blob();
  /** @param {'png' | 'svg'} format */
  const saving = (format) => () => attempt(async () => saveFile(await fetchImage(format), `${link.code}.${format}`));

  const closing = new AbortController();
  const picture = loadedPart(closing.signal, async () => {
    const src = URL.createObjectURL(await fetchImage('svg'));
    return h('img', { src, alt: t('QR code'), onload: () => URL.revokeObjectURL(src) });
  });
  const dialog = openDialog(
    t('QR code'),
    h('figure', { class: 'qr' }, picture.element, h('figcaption', {}, shortName(link))),
    h(
      'div',
      { class: 'actions' },
      button(t('Save as PNG'), saving('png'), { icon: 'download', kind: 'primary' }),
      button(t('Save as SVG'), saving('svg'), { icon: 'download' }),
    ),
  );
  dialog.addEventListener('close', () => closing.abort());
}

/**
 * @param {Link} link
 * @param {(link: Link) => void} onchange
 */
function edit(link, onchange) {
  const options = linkOptions(link);
  const dialog = openFormDialog(
    {
      title: t('Edit {link}', { link: shortName(link) }),
      action: t('Save'),
      submit: ({ text }) => {
        const url = text('url') === link.url ? undefined : text('url');
        return call('PATCH', path`links/${link.code}`, { body: { url, ...options.changes() } });
      },
      done: (changed) => {
        toast(t('Saved'));
        onchange(changed);
      },
    },
    field(t('Destination'), input('url', { ...verbatim, inputmode: 'url', required: true, value: link.url })),
    options.element,
  );
  dialog.classList.add('wide');
}

/**
 * @param {Link} link
 * @param {() => void} ondelete
 */
function confirmDeletion(link, ondelete) {
  openFormDialog(
    {
      title: t('Delete {name}?', { name: shortName(link) }),
      action: t('Delete'),
      dangerous: true,
      submit: () => call('DELETE', path`links/${link.code}`),
      done: () => {
        toast(t('Deleted'));
        ondelete();
      },
    },
    h('p', {}, t('It stops working for good, and its code can never be used again. To pause it, disable it instead.')),
  );
}

/**
 * @param {Link} link
 * @param {(link: Link) => void} onchange
 * @param {() => void} ondelete
 */
export function linkButtons(link, onchange, ondelete) {
  const toggle = () =>
    attempt(async () => {
      onchange(await call('PATCH', path`links/${link.code}`, { body: { enabled: !link.enabled } }));
      toast(link.enabled ? t('Disabled') : t('Enabled'));
    });
  return h(
    'div',
    { class: 'tools' },
    iconButton('copy', t('Copy'), () => copyText(link.short_url)),
    iconButton('qr', t('QR code'), () => showQrCode(link)),
    iconButton('edit', t('Edit'), () => edit(link, onchange)),
    link.enabled ? iconButton('pause', t('Disable'), toggle) : iconButton('play', t('Enable'), toggle),
    iconButton('trash', t('Delete'), () => confirmDeletion(link, ondelete)),
  );
}

/**
 * Why a visitor might not go straight to the destination.
 * @param {Link} link
 */
export function linkBadges(link) {
  const now = Date.now();
  return [
    !link.enabled && badge(t('Disabled'), 'bad'),
    link.expires_at && Date.parse(link.expires_at) <= now && badge(t('Expired'), 'warn'),
    link.starts_at && Date.parse(link.starts_at) > now && badge(t('Scheduled'), 'warn'),
    link.max_clicks !== null && link.clicks >= link.max_clicks && badge(t('Used up'), 'warn'),
    link.has_password && badge(t('Password')),
    link.viewers.length > 0 && badge(t('Private')),
    link.rules.length > 0 && badge(t('Rules')),
  ];
}
