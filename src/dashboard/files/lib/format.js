// Numbers, times and addresses as people read them.
import { h } from './dom.js';
import { locale } from './language.js';

/** @param {number} number */
export const formatNumber = (number) => number.toLocaleString(locale());

/** @param {number} number */
export const formatCompact = (number) => number.toLocaleString(locale(), { notation: 'compact' });

/** @param {number} share From 0 to 1. */
export const formatShare = (share) => share.toLocaleString(locale(), { style: 'percent', maximumFractionDigits: 1 });

/** @param {number} bytes */
export function formatBytes(bytes) {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1);
  return `${(bytes / 1024 ** power).toLocaleString(locale(), { maximumFractionDigits: 1 })} ${units[power]}`;
}

/**
 * @param {string} time
 * @param {string} [timeZone] By default the browser's.
 */
export const formatTime = (time, timeZone) =>
  new Date(time).toLocaleString(locale(), { dateStyle: 'medium', timeStyle: 'short', timeZone });

/**
 * The date, with the time as a tooltip.
 * @param {string} time
 */
export function dateElement(time) {
  const date = new Date(time).toLocaleDateString(locale(), { dateStyle: 'medium' });
  return h('time', { datetime: time, title: formatTime(time) }, date);
}

/**
 * Without the scheme, and with an alias such as 活动 legible.
 * @param {{ short_url: string }} link
 */
export function shortName(link) {
  const name = link.short_url.replace(/^https?:\/\//, '');
  try {
    return decodeURI(name);
  } catch {
    return name;
  }
}

/**
 * @param {'region' | 'language'} type
 * @param {string} code What a visitor's request said, which may be no code at all.
 */
export function displayName(type, code) {
  try {
    return new Intl.DisplayNames(locale(), { type }).of(code) ?? code;
  } catch {
    return code;
  }
}
