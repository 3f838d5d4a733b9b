// What can be done with a link, in the list and on its own page.
import { showSpread } from '../admin/spread.js';
import { call, path, send } from '../lib/api.js';
import { refreshAll } from '../lib/current.js';
import { h, saveFile } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, iconButton } from '../parts/controls.js';
import { openDialog, openFormDialog } from '../parts/dialog.js';
import { attempt, copyText, loadedPart, toast } from '../parts/feedback.js';
import { checkbox } from '../parts/form.js';
import { edit } from './editor.js';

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
 * The API has the last word. This only hides buttons that could not work.
 * @param {Link} link
 * @param {Caller} caller
 */
export function mayChange({ owner }, { admin, scope, teams }) {
  return scope !== 'read' && (admin || !teams.some(({ name, role }) => name === owner && role === 'viewer'));
}

export const deletionNotes = () => [
  h('p', {}, t('Visitors are turned away. You can undo this under “Deleted links”.')),
  checkbox(t('Erase for good, with statistics and history'), 'erase', false),
];

/**
 * @param {Link} link
 * @param {() => void} ondelete
 */
function confirmDeletion(link, ondelete) {
  const isDeleted = link.state === 'deleted';
  const name = shortName(link);
  openFormDialog(
    {
      title: isDeleted ? t('Erase {name}?', { name }) : t('Delete {name}?', { name }),
      action: isDeleted ? t('Erase') : t('Delete'),
      dangerous: true,
      submit: ({ checked }) =>
        call('DELETE', path`links/${link.code}`, { query: { erase: isDeleted || checked('erase') ? 'true' : '' } }),
      done: () => {
        toast(isDeleted ? t('Erased') : t('Deleted'));
        showSpread();
        ondelete();
      },
    },
    isDeleted ? h('p', {}, t('Its settings, statistics and history are removed for good.')) : deletionNotes(),
  );
}

/**
 * @param {Link} link
 * @param {Caller} caller
 * @param {() => void} [ondelete]
 */
export function linkButtons(link, caller, ondelete = () => {}) {
  /**
   * @param {() => Promise<unknown>} request
   * @param {string} success
   */
  const doing = (request, success) => () => attempt(() => request().then(() => toast(success))).then(refreshAll);
  /** @param {boolean} enabled */
  const setEnabled = (enabled) => call('PATCH', path`links/${link.code}`, { body: { enabled } });
  const enable = doing(() => setEnabled(true), t('Enabled'));
  const disable = doing(() => setEnabled(false).then(() => void showSpread()), t('Disabled'));
  const undelete = doing(() => call('POST', path`links/${link.code}/undelete`), t('Link undeleted'));
  const remove = () => confirmDeletion(link, ondelete);

  if (link.state === 'deleted') {
    const mayRestore = link.restorable && (caller.admin || !link.taken_down);
    const buttons = [mayRestore && button(t('Undelete'), undelete), button(t('Erase'), remove, { kind: 'quiet' })];
    return h('div', { class: 'tools' }, mayChange(link, caller) && buttons);
  }
  return h(
    'div',
    { class: 'tools' },
    iconButton('copy', t('Copy'), () => copyText(link.short_url)),
    iconButton('qr', t('QR code'), () => showQrCode(link)),
    mayChange(link, caller) && [
      iconButton('edit', t('Edit'), () => edit(link.code, caller)),
      link.enabled ? iconButton('pause', t('Disable'), disable) : iconButton('play', t('Enable'), enable),
      iconButton('trash', t('Delete'), remove),
    ],
  );
}
