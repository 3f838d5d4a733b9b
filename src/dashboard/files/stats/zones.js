// Time zones, and the dates in them. A date is text such as 2031-03-05.
import { preferences } from '../lib/storage.js';

const day = 86_400_000;

/**
 * Chromium still gives these zones their former names, which newer systems leave out of their zone data.
 * @type {Record<string, string>}
 */
const renamed = {
  'Africa/Asmera': 'Africa/Asmara',
  'America/Buenos_Aires': 'America/Argentina/Buenos_Aires',
  'America/Catamarca': 'America/Argentina/Catamarca',
  'America/Cordoba': 'America/Argentina/Cordoba',
  'America/Godthab': 'America/Nuuk',
  'America/Indianapolis': 'America/Indiana/Indianapolis',
  'America/Jujuy': 'America/Argentina/Jujuy',
  'America/Louisville': 'America/Kentucky/Louisville',
  'America/Mendoza': 'America/Argentina/Mendoza',
  'Asia/Calcutta': 'Asia/Kolkata',
  'Asia/Katmandu': 'Asia/Kathmandu',
  'Asia/Rangoon': 'Asia/Yangon',
  'Asia/Saigon': 'Asia/Ho_Chi_Minh',
  'Atlantic/Faeroe': 'Atlantic/Faroe',
  'Etc/Unknown': 'UTC',
  'Europe/Kiev': 'Europe/Kyiv',
  'Pacific/Enderbury': 'Pacific/Kanton',
  'Pacific/Ponape': 'Pacific/Pohnpei',
  'Pacific/Truk': 'Pacific/Chuuk',
};

/** @param {string} zone */
const presentName = (zone) => renamed[zone] ?? zone;

const ownZone = () => presentName(new Intl.DateTimeFormat().resolvedOptions().timeZone);

/** The browser's own comes first. */
export const allZones = () => [
  ...new Set([ownZone(), 'UTC', ...Intl.supportedValuesOf('timeZone').map(presentName).sort()]),
];

/** @param {string} [wanted] What the page's address says. */
export function readersZone(wanted) {
  const zones = allZones();
  return [wanted, preferences.get('timezone')].find((zone) => zone && zones.includes(zone)) ?? zones[0];
}

/**
 * The browser's own zone is not kept, so that it follows a reader who travels.
 * @param {string} zone
 */
export const rememberZone = (zone) => preferences.set('timezone', zone === ownZone() ? '' : zone);

/** @param {string} timeZone */
export function today(timeZone = ownZone()) {
  const format = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', month: '2-digit', day: '2-digit' });
  const parts = Object.fromEntries(format.formatToParts().map(({ type, value }) => [type, value]));
  return `${parts.year}-${parts.month}-${parts.day}`;
}

/**
 * @param {string} date
 * @param {number} days
 */
export const addDays = (date, days) => new Date(Date.parse(date) + days * day).toISOString().slice(0, 10);

/**
 * @param {string} from
 * @param {string} to
 */
export const daysBetween = (from, to) => (Date.parse(to) - Date.parse(from)) / day;

/**
 * A time of a report as its zone's clocks show it, to be formatted as UTC. The report has the offset, so this holds even
 * where the browser's zone data differs from the server's.
 * @param {string} time
 */
export const onTheClock = (time) => new Date(`${time.slice(0, 19)}Z`);
