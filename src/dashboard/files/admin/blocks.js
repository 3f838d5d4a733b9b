// Blocked addresses and destination domains, for admins.
import { ApiError, call, path } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { dateElement } from '../lib/format.js';
import { t } from '../lib/language.js';
import { button, card, pageHeading, submitButton, table } from '../parts/controls.js';
import { openFormDialog } from '../parts/dialog.js';
import { emptyState, toast } from '../parts/feedback.js';
import { field, form, input, select, verbatim } from '../parts/form.js';
import { pagedPart } from '../parts/paging.js';
import { showSpread } from './spread.js';

/** @param {() => void} onadd */
function blockForm(onadd) {
  const kind = select('kind', [
    ['domain', t('Destination domain')],
    ['ip', t('Visitors’ addresses')],
  ]);
  const target = input('domain', { ...verbatim, required: true, placeholder: 'bad.example' });
  const reason = input('reason');
  kind.addEventListener('change', () => {
    target.name = kind.value;
    target.placeholder = kind.value === 'ip' ? '203.0.113.0/24' : 'bad.example';
  });
  /** @param {boolean} force */
  const post = (force) =>
    call('POST', 'blocks', {
      query: { force: force ? 'true' : '' },
      body: { [kind.value]: target.value.trim(), reason: reason.value.trim() || null },
    });
  function done() {
    target.value = '';
    reason.value = '';
    toast(t('Blocked'));
    onadd();
    showSpread();
  }
  const warn = () =>
    openFormDialog(
      {
        title: t('Block your own address?'),
        action: t('Block myself'),
        dangerous: true,
        submit: () => post(true),
        done,
      },
      h(
        'p',
        {},
        t('You are connecting from {range}. This block would lock you out of the dashboard.', {
          range: target.value.trim(),
        }),
      ),
      h('p', {}, t('It can then be lifted only from another address, or by shortlinkctl with the admin key.')),
    );
  const add = () =>
    post(false).then(done, (error) => {
      if (!(error instanceof ApiError && error.reason === 'blocks_own_address')) {
        throw error;
      }
      warn();
    });
  return form(
    add,
    h('p', { class: 'soft' }, t('A block also stops links that exist already. A domain includes its subdomains.')),
    h(
      'div',
      { class: 'fields' },
      field(t('Kind'), kind),
      field(t('Domain or range'), target),
      field(t('Reason'), reason),
    ),
    h('div', { class: 'actions' }, submitButton(t('Block'))),
  );
}

/** @param {PageContext} context */
export function blocksPage({ signal }) {
  /** @param {Block} block */
  const lift = (block) =>
    openFormDialog(
      {
        title: t('Unblock {name}?', { name: block.ip ?? block.domain ?? '' }),
        action: t('Unblock'),
        submit: () => call('DELETE', path`blocks/${block.id}`),
        done: () => {
          toast(t('Unblocked'));
          list.reload();
        },
      },
      h('p', {}, t('What this block stops will work again at once.')),
    );
  /** @param {Block} block */
  const row = (block) => [
    h('code', {}, block.ip ?? block.domain),
    block.ip ? t('Visitors’ addresses') : t('Destination domain'),
    block.reason,
    dateElement(block.created_at),
    button(t('Unblock'), () => lift(block)),
  ];
  const headings = [t('Domain or range'), t('Kind'), t('Reason'), t('Created'), ''];
  const list = pagedPart(signal, {
    async fetch(query, fetching) {
      /** @type {{ blocks: Block[], next_cursor: string | null }} */
      const page = await call('GET', 'blocks', { query, signal: fetching });
      return [page.blocks, page.next_cursor];
    },
    draw: (blocks) => h('div', { class: 'card' }, table(headings, blocks.map(row))),
    empty: () => emptyState('block', t('Nothing is blocked'), t('Users are blocked on their own pages.')),
  });
  return [pageHeading(t('Blocks')), card(t('Add a block'), blockForm(list.restart)), list.element];
}
