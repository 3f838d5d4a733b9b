// Editing a link, always from its current state, and renaming it.
import { showSpread } from '../admin/spread.js';
import { addressOf, currentAddress } from '../lib/address.js';
import { ApiError, call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { shortName } from '../lib/format.js';
import { t } from '../lib/language.js';
import { openFormDialog } from '../parts/dialog.js';
import { attempt, toast } from '../parts/feedback.js';
import { field, input, showWarnings, verbatim } from '../parts/form.js';
import { linkOptions } from './options.js';
import { loadForChange } from './requests.js';

/**
 * Follows a new code, and shows any warnings beside their fields.
 * @param {Link} before
 * @param {Link} link
 * @param {Caller} caller
 */
export function afterSaving(before, link, caller) {
  toast(t('Saved'));
  if (before.enabled && !link.enabled) {
    showSpread();
  }
  if (link.code !== before.code && currentAddress().page === 'link') {
    location.replace(addressOf('link', { code: link.code }));
  } else if (link.warnings.length > 0) {
    edit(link.code, caller, { notice: t('Saved, but check what is marked.'), warnings: link.warnings });
  }
}

/**
 * @param {string} code
 * @param {Caller} caller
 * @param {{ notice?: string, warnings?: Warning[], replacing?: HTMLDialogElement }} remarks
 */
async function openEditor(code, caller, { notice, warnings = [], replacing }) {
  const { link, patch } = await loadForChange(code);
  replacing?.close();
  const url = input('url', { ...verbatim, inputmode: 'url', required: true, value: link.url });
  const options = linkOptions(caller, url, link);
  const isPermanent = link.redirect_status === 301 || link.redirect_status === 308;

  async function submit() {
    const changes = { ...(url.value.trim() !== link.url && { url: url.value.trim() }), ...options.changes() };
    try {
      return Object.keys(changes).length > 0 ? await patch(changes) : link;
    } catch (error) {
      if (error instanceof ApiError && error.status === 412 && dialog.open) {
        // The new form takes over this one's draft, and lays it over the other change.
        const crossing = t('Not saved: someone has changed this link meanwhile. Check it, and save again.');
        await openEditor(code, caller, { notice: crossing, replacing: dialog });
        throw new DOMException('another form has taken over', 'AbortError');
      }
      throw error;
    }
  }

  const dialog = openFormDialog(
    {
      title: t('Edit {link}', { link: shortName(link) }),
      subject: `edit ${link.short_url}`,
      action: t('Save'),
      submit,
      done: (changed) => afterSaving(link, changed, caller),
    },
    notice && h('p', { class: 'remark notice pinned', role: 'alert' }, notice),
    field(t('Destination'), url, isPermanent ? t('Browsers keep a permanent redirect, and see an edit late.') : ''),
    options.element,
  );
  dialog.classList.add('wide');
  showWarnings(/** @type {HTMLFormElement} */ (url.form), warnings);
}

/**
 * @param {string} code
 * @param {Caller} caller
 * @param {{ notice?: string, warnings?: Warning[] }} [remarks]
 */
export const edit = (code, caller, remarks = {}) => attempt(() => openEditor(code, caller, remarks));

/**
 * @param {Link} link
 * @param {Caller} caller
 */
export function rename(link, caller) {
  const name = shortName(link);
  openFormDialog(
    {
      title: t('Rename {link}', { link: name }),
      subject: `rename ${link.short_url}`,
      action: t('Rename'),
      submit: ({ text }) => call('PATCH', path`links/${link.code}`, { body: { code: text('code') } }),
      done: (changed) => afterSaving(link, changed, caller),
    },
    field(t('New code'), input('code', { ...verbatim, required: true, value: link.code })),
    h('p', {}, t('{link} stops working, in printed QR codes too. Its statistics and history move.', { link: name })),
  );
}
