// The period and the time zone that stats are shown for, and the part of a page that follows them.
import { updateAddress } from '../lib/address.js';
import { h } from '../lib/dom.js';
import { t } from '../lib/language.js';
import { button, segmented } from '../parts/controls.js';
import { emptyState, livePart, loadedPart } from '../parts/feedback.js';
import { input, select } from '../parts/form.js';
import { loadCharts } from './chart.js';
import { addDays, allZones, daysBetween, readersZone, rememberZone, today } from './zones.js';

/** @import { Child } from '../lib/dom.js' */
/** @typedef {{ timezone: string, interval: Interval, from: string, to?: string }} Period As the API takes it. */

const hour = 3_600_000;

/**
 * @param {string} timezone
 * @param {string} first
 * @param {string} last
 * @returns {Period}
 */
function wholeDays(timezone, first, last) {
  const days = daysBetween(first, last) + 1;
  const interval = days <= 2 ? 'hour' : days <= 400 ? 'day' : days <= 2000 ? 'week' : 'month';
  return { timezone, interval, from: first, to: addDays(last, 1) };
}

/**
 * @param {string} timezone
 * @param {string} name
 * @returns {Period}
 */
function namedPeriod(timezone, name) {
  if (name === '24h') {
    return { timezone, interval: 'hour', from: new Date(Date.now() - 23 * hour).toISOString() };
  }
  const last = addDays(today(timezone), name === 'yesterday' ? -1 : 0);
  return wholeDays(timezone, addDays(last, 1 - (parseInt(name) || 1)), last);
}

/**
 * @param {PageContext['query']} query
 * @param {string} usual
 * @param {() => void} onchange
 */
function periodPicker(query, usual, onchange) {
  const choices = {
    'today': t('Today'),
    'yesterday': t('Yesterday'),
    '24h': t('24 hours'),
    '7d': t('7 days'),
    '30d': t('30 days'),
    '90d': t('90 days'),
    '365d': t('1 year'),
    'custom': t('Custom'),
  };
  let name = query.period && Object.hasOwn(choices, query.period) ? query.period : usual;
  const zones = select(
    'timezone',
    allZones().map((zone) => [zone, zone]),
    readersZone(query.timezone),
  );
  zones.setAttribute('aria-label', t('Time zone'));
  zones.addEventListener('change', () => {
    rememberZone(zones.value);
    updateAddress({ timezone: zones.value });
    onchange();
  });
  const limits = { type: 'date', min: '2000-01-01', max: '2099-12-31', required: true };
  const preset = name === 'custom' ? query : { from: addDays(today(zones.value), -29), to: today(zones.value) };
  const first = input('from', { ...limits, 'aria-label': t('First day'), 'value': preset.from });
  const last = input('to', { ...limits, 'aria-label': t('Last day'), 'value': preset.to });
  const dates = h('div', { class: 'dates', hidden: name !== 'custom', onchange: () => choose(name) }, first, '–', last);

  /** @param {string} chosen */
  function choose(chosen) {
    name = chosen;
    dates.hidden = name !== 'custom';
    updateAddress({ period: name, from: dates.hidden ? '' : first.value, to: dates.hidden ? '' : last.value });
    onchange();
  }

  /** @returns {Period | string} Or why there is none. */
  function read() {
    if (name !== 'custom') {
      return namedPeriod(zones.value, name);
    }
    const unusable = [first, last].find((date) => !date.validity.valid);
    const atFault = unusable ?? (last.value < first.value && last);
    [first, last].forEach((date) => (date.ariaInvalid = date === atFault ? 'true' : null));
    if (unusable) {
      return t('Give both days as real dates, in the years 2000 to 2099.');
    }
    return atFault ? t('The last day is before the first.') : wholeDays(zones.value, first.value, last.value);
  }

  const element = h('div', { class: 'period' }, segmented(t('Period'), choices, name, choose), dates, zones);
  return { element, read, zone: () => zones.value };
}

/**
 * @template Data
 * @param {Pick<PageContext, 'query' | 'signal'>} context
 * @param {object} report
 * @param {(period: Period, signal: AbortSignal) => Promise<Data>} report.load
 * @param {(data: Data, signal: AbortSignal) => Child} report.draw The signal fires when the drawing is replaced.
 * @param {string} [report.usual] The period unless the address names one.
 * @param {boolean} [report.live] Whether it stays current by itself. Otherwise it has a button for that.
 */
export function periodReport({ query, signal }, { load, draw, usual = '30d', live }) {
  const picker = periodPicker(query, usual, () => part.reload());
  let drawing = new AbortController();
  signal.addEventListener('abort', () => drawing.abort());

  /** @param {AbortSignal} loading */
  async function loadPeriod(loading) {
    const period = picker.read();
    return typeof period === 'string' ? period : Promise.all([load(period, loading), loadCharts()]);
  }

  /** @param {string | [Data, void]} loaded */
  function drawPeriod(loaded) {
    drawing.abort();
    drawing = new AbortController();
    return typeof loaded === 'string'
      ? emptyState('warning', t('Choose a period'), loaded)
      : draw(loaded[0], drawing.signal);
  }

  const part = live
    ? livePart(signal, loadPeriod, drawPeriod)
    : loadedPart(signal, async (loading) => {
        const loaded = await loadPeriod(loading);
        loading.throwIfAborted();
        return drawPeriod(loaded);
      });
  if (!live) {
    picker.element.append(button(t('Refresh'), part.reload));
  }
  return { picker, part };
}
