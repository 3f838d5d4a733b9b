// Counts over time, drawn by Chart.js, which is fetched when the first chart needs it.
import { h } from '../lib/dom.js';
import { formatCompact, formatNumber } from '../lib/format.js';
import { locale, t } from '../lib/language.js';

/** @typedef {{ label: string, interval: 'hour' | 'day', points: { time: string, count: number }[] }} Series */

/** @param {Series} series */
function timeFormats({ interval }) {
  /** @type {Intl.DateTimeFormatOptions[]} */
  const options =
    interval === 'hour'
      ? [{ timeStyle: 'short' }, { dateStyle: 'medium', timeStyle: 'short' }]
      : [
          { month: 'short', day: 'numeric', timeZone: 'UTC' },
          { dateStyle: 'full', timeZone: 'UTC' },
        ];
  return options.map((option) => new Intl.DateTimeFormat(locale(), option));
}

/** @param {Series} series */
function configuration(series) {
  const style = getComputedStyle(document.documentElement);
  const [accent, soft, line] = ['--accent', '--soft', '--line'].map((name) => style.getPropertyValue(name).trim());
  const [short, long] = timeFormats(series);
  const times = series.points.map(({ time }) => new Date(time));
  const ticks = { color: soft, font: { family: style.fontFamily } };
  const bars = { label: series.label, backgroundColor: accent, borderRadius: 3, maxBarThickness: 40 };
  return {
    type: 'bar',
    data: {
      labels: times.map((time) => short.format(time)),
      datasets: [{ ...bars, data: series.points.map(({ count }) => count) }],
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      locale: locale(),
      interaction: { mode: 'index', intersect: false },
      plugins: {
        legend: { display: false },
        tooltip: {
          displayColors: false,
          callbacks: { title: (/** @type {{ dataIndex: number }[]} */ [bar]) => long.format(times[bar.dataIndex]) },
        },
      },
      scales: {
        x: { grid: { display: false, drawBorder: false }, ticks: { ...ticks, maxRotation: 0, autoSkipPadding: 28 } },
        y: {
          beginAtZero: true,
          suggestedMax: 4,
          grid: { color: line, drawBorder: false, drawTicks: false },
          ticks: { ...ticks, precision: 0, maxTicksLimit: 5, padding: 8, callback: formatCompact },
        },
      },
    },
  };
}

/**
 * @param {Series} series
 * @param {AbortSignal} signal Frees the chart.
 */
export async function timeChart(series, signal) {
  await import(new URL('../vendor/chart.js', import.meta.url).href);
  signal.throwIfAborted();
  const counts = series.points.map(({ count }) => count);
  const description = t('{label}: {total} in all, and at most {peak} in one bar', {
    label: series.label,
    total: formatNumber(counts.reduce((sum, count) => sum + count, 0)),
    peak: formatNumber(Math.max(0, ...counts)),
  });
  const canvas = h('canvas', { role: 'img', 'aria-label': description });
  const element = h('div', { class: 'chart' }, canvas);
  let chart = new window.Chart(canvas, configuration(series));
  const redraw = () => {
    chart.destroy();
    chart = new window.Chart(canvas, configuration(series));
  };
  addEventListener('themechange', redraw, { signal });
  signal.addEventListener('abort', () => chart.destroy());
  return element;
}
