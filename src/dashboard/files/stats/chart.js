// Counts over time, drawn by Chart.js, which is fetched when the first chart needs it.
import { h } from '../lib/dom.js';
import { formatCompact, formatNumber } from '../lib/format.js';
import { locale, t } from '../lib/language.js';
import { sum } from './matrix.js';
import { onTheClock } from './zones.js';

/** @typedef {{ label: string, interval: Interval, points: { time: string, count: number }[] }} Series */

/** @type {Record<Interval, Intl.DateTimeFormatOptions[]>} For the axis, and for the tooltip. */
const timeFormats = {
  hour: [{ timeStyle: 'short' }, { dateStyle: 'medium', timeStyle: 'short' }],
  day: [{ month: 'short', day: 'numeric' }, { dateStyle: 'full' }],
  week: [{ dateStyle: 'medium' }, { dateStyle: 'full' }],
  month: [
    { year: 'numeric', month: 'short' },
    { year: 'numeric', month: 'long' },
  ],
};

const lineColours = ['--accent', '--line-2', '--line-3', '--line-4', '--line-5'];
const lineMarks = ['circle', 'rect', 'triangle', 'rectRot', 'crossRot'];

/** Has to come before any chart. */
export async function loadCharts() {
  await import(new URL('../vendor/chart.js', import.meta.url).href);
}

/** @param {string} name */
const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

/** @param {object} plugins */
function chartOptions(plugins) {
  const ticks = { color: colour('--soft'), font: { family: getComputedStyle(document.documentElement).fontFamily } };
  return {
    animation: false,
    maintainAspectRatio: false,
    locale: locale(),
    color: ticks.color,
    interaction: { mode: 'index', intersect: false },
    plugins,
    scales: {
      x: { grid: { display: false, drawBorder: false }, ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 28 } },
      y: {
        beginAtZero: true,
        suggestedMax: 4,
        grid: { color: colour('--line'), drawBorder: false, drawTicks: false },
        ticks: { ...ticks, precision: 0, maxTicksLimit: 5, padding: 8, callback: formatCompact },
      },
    },
  };
}

/**
 * @param {string} description
 * @param {() => object} configuration Is asked again when the theme changes.
 * @param {AbortSignal} signal Frees the chart.
 */
function chartElement(description, configuration, signal) {
  const canvas = h('canvas', { 'role': 'img', 'aria-label': description });
  const element = h('div', { class: 'chart' }, canvas);
  let chart = new window.Chart(canvas, configuration());
  const redraw = () => {
    chart.destroy();
    chart = new window.Chart(canvas, configuration());
  };
  addEventListener('themechange', redraw, { signal });
  signal.addEventListener('abort', () => chart.destroy());
  return element;
}

/**
 * @param {Series} series
 * @param {AbortSignal} signal
 */
export function barChart({ label, interval, points }, signal) {
  const [short, long] = timeFormats[interval].map(
    (options) => new Intl.DateTimeFormat(locale(), { ...options, timeZone: 'UTC' }),
  );
  const times = points.map(({ time }) => onTheClock(time));
  const data = points.map(({ count }) => count);
  const callbacks = { title: (/** @type {{ dataIndex: number }[]} */ [bar]) => long.format(times[bar.dataIndex]) };
  const configuration = () => ({
    type: 'bar',
    data: {
      labels: times.map((time) => short.format(time)),
      datasets: [{ label, data, backgroundColor: colour('--accent'), borderRadius: 3, maxBarThickness: 40 }],
    },
    options: chartOptions({ legend: { display: false }, tooltip: { displayColors: false, callbacks } }),
  });
  const description = t('{label}: {total} in all, and at most {peak} in one bar', {
    label,
    total: formatNumber(sum(data)),
    peak: formatNumber(Math.max(0, ...data)),
  });
  return chartElement(description, configuration, signal);
}

/**
 * Draws the first rows, as many as can be told apart.
 * @param {string[]} labels
 * @param {import('./matrix.js').MatrixRow[]} rows
 * @param {AbortSignal} signal
 */
export function lineChart(labels, rows, signal) {
  const shown = rows.slice(0, lineColours.length);
  const configuration = () => ({
    type: 'line',
    data: {
      labels,
      datasets: shown.map(({ name, counts }, index) => ({
        label: name.replace(/^(.{24}).{2,}/su, '$1…'),
        data: counts,
        borderColor: colour(lineColours[index]),
        backgroundColor: colour(lineColours[index]),
        borderWidth: 2,
        pointStyle: lineMarks[index],
      })),
    },
    options: chartOptions({ legend: { position: 'bottom', labels: { usePointStyle: true, boxWidth: 8, boxHeight: 8 } } }),
  });
  return chartElement(t('The top campaigns of the table below, as lines'), configuration, signal);
}
