// A key or a secret that the API gives only once.
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button } from './controls.js';
import { openDialog } from './dialog.js';
import { copyText } from './feedback.js';

/**
 * @param {string} title
 * @param {string} secret
 */
export function showSecret(title, secret) {
  const dialog = openDialog(
    title,
    h('p', {}, t('Copy it now. It will not be shown again.')),
    h('code', { class: 'secret' }, secret),
    h(
      'div',
      { class: 'actions' },
      button(t('Copy'), () => copyText(secret), { icon: 'copy', kind: 'primary' }),
      button(t('Done'), () => dialog.close()),
    ),
  );
}
