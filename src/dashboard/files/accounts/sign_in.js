// Signing in, with a name and a password, with a key, or by single sign-on.
import { ApiError } from '../lib/api.js';
import { fill, h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { signInWithKey, signInWithPassword, singleSignOn, wayBack } from '../lib/session.js';
import { button, pageHeading, segmented, submitButton } from '../parts/controls.js';
import { field, form, input, verbatim } from '../parts/form.js';
import { brand, preferencePickers } from '../parts/sidebar.js';

/** @param {() => void} onsignin */
function signInForms(onsignin) {
  /**
   * @param {Promise<void>} signingIn
   * @param {string} ifWrong
   */
  const finish = (signingIn, ifWrong) =>
    signingIn.then(onsignin, (error) => {
      throw error instanceof ApiError && error.status === 401 ? new Error(ifWrong) : error;
    });
  const submit = () => h('div', { class: 'actions' }, submitButton(t('Sign in')));

  const byPassword = form(
    ({ text, exact }) =>
      finish(signInWithPassword(text('name'), exact('password')), t('The name or the password is wrong.')),
    field(t('Name'), input('name', { ...verbatim, autocomplete: 'username', required: true })),
    field(t('Password'), input('password', { type: 'password', autocomplete: 'current-password', required: true })),
    submit(),
  );
  const byKey = form(
    ({ text }) => finish(signInWithKey(text('key')), t('This key is wrong, or no longer valid.')),
    field(
      t('API key'),
      input('key', { type: 'password', required: true }),
      t('On a new server, use the admin key from shortlink_admin_key_file.'),
    ),
    submit(),
  );

  const chosen = h('div', {}, byPassword);
  const ways = segmented(
    t('Sign in with'),
    { password: t('With a password'), key: t('With a key') },
    'password',
    (way) => {
      fill(chosen, way === 'key' ? byKey : byPassword);
      chosen.querySelector('input')?.focus();
    },
  );
  // Where the dashboard's location insists on a sign-in, loading it again leads to the provider.
  const provider = singleSignOn && button(t('With single sign-on'), () => location.reload());
  return [wayBack && h('p', {}, t('This link is private. Sign in to open it.')), ways, chosen, provider];
}

/**
 * @param {() => void} onsignin
 * @param {string} [notice]
 */
export function signInPage(onsignin, notice) {
  const box = h(
    'div',
    { class: 'card' },
    pageHeading(t('Sign in')),
    notice && h('p', { class: 'notice', role: 'alert' }, notice),
    signInForms(onsignin),
  );
  return h('main', { class: 'sign-in' }, brand(), box, preferencePickers());
}
