// The period that stats are shown for. Days are UTC days, as the API counts them.
import { updateAddress } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { segmented } from './controls.js';
import { input } from './form.js';

const hour = 3_600_000;
const day = 24 * hour;

/** @param {number} time */
const dateOf = (time) => new Date(time).toISOString().slice(0, 10);

/**
 * @param {PageContext['query']} query
 * @param {() => void} onchange
 */
export function periodPicker(query, onchange) {
  const choices = {
    '24h': t('24 hours'),
    '7d': t('7 days'),
    '30d': t('30 days'),
    '90d': t('90 days'),
    '365d': t('1 year'),
    custom: t('Custom'),
  };
  let period = query.period && Object.hasOwn(choices, query.period) ? query.period : '30d';
  const limits = { type: 'date', min: '2000-01-01', max: '2999-12-31', required: true };
  const first = input('from', {
    ...limits,
    'aria-label': t('First day'),
    value: query.from ?? dateOf(Date.now() - 29 * day),
  });
  const last = input('to', { ...limits, 'aria-label': t('Last day'), value: query.to ?? dateOf(Date.now()) });
  const dates = h(
    'div',
    { class: 'dates', hidden: period !== 'custom', onchange: () => choose('custom') },
    first,
    '–',
    last,
  );
  const hasDates = () => period === 'custom' && first.validity.valid && last.validity.valid;

  /** @param {string} chosen */
  function choose(chosen) {
    period = chosen;
    dates.hidden = period !== 'custom';
    if (dates.hidden || hasDates()) {
      updateAddress({ period, from: hasDates() ? first.value : '', to: hasDates() ? last.value : '' });
      onchange();
    }
  }

  /** The API's parameters. Its `to` is exclusive. */
  function parameters() {
    if (hasDates()) {
      const [from, to] = [first.valueAsNumber, last.valueAsNumber].sort((a, b) => a - b);
      return { from: dateOf(from), to: dateOf(to + day), interval: to - from < 2 * day ? 'hour' : 'day' };
    }
    if (period === '24h') {
      return { from: new Date(Date.now() - 23 * hour).toISOString(), interval: 'hour' };
    }
    return { from: dateOf(Date.now() - ((parseInt(period) || 30) - 1) * day), interval: 'day' };
  }

  return { element: h('div', { class: 'period' }, segmented(t('Period'), choices, period, choose), dates), parameters };
}
