// Line icons on a grid of 24.

const paths = {
  back: 'M14 6l-6 6 6 6',
  block: 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM5.7 5.7l12.6 12.6',
  chart: 'M5 20v-7M12 20V5M19 20V10',
  check: 'M5 13l4 4L19 7',
  close: 'M6 6l12 12M18 6L6 18',
  copy: 'M9 9h11v11H9zM5 15H4V4h11v1',
  download: 'M12 4v11M7 11l5 5 5-5M5 20h14',
  edit: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  flag: 'M5 21V4h13l-3 4.5 3 4.5H5',
  fleet: 'M9 3h6v6H9zM3 15h6v6H3zM15 15h6v6h-6zM12 9v3M6 15v-3h12v3',
  journal: 'M6 3h12v18H6zM9 8h6M9 12h6M9 16h3',
  key: 'M8 11a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9zM11.3 12.2L20 4M16.5 7.5l3 3',
  leave: 'M10 4H5v16h5M10 12h10M16 8l4 4-4 4',
  link: 'M10 7H7.5a5 5 0 0 0 0 10H10M14 7h2.5a5 5 0 0 1 0 10H14M8.5 12h7',
  menu: 'M4 7h16M4 12h16M4 17h16',
  next: 'M10 6l6 6-6 6',
  node: 'M4 4h16v7H4zM4 14h16v6H4zM8 7.5h.01M8 17h.01',
  pause: 'M9 6v12M15 6v12',
  play: 'M8 5l11 7-11 7z',
  plus: 'M12 5v14M5 12h14',
  qr: 'M4 4h6v6H4zM14 4h6v6h-6zM4 14h6v6H4zM14 14h2v2M20 14v.01M14 20h.01M18 20h2v-2',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l4 4',
  send: 'M21 3L3 10l7 4 4 7zM21 3L10 14',
  sheet: 'M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14',
  team: 'M12 5a3 3 0 1 0 0 6 3 3 0 0 0 0-6zM7 19a5 5 0 0 1 10 0M5 8a2 2 0 0 0 0 4M19 8a2 2 0 0 1 0 4M2 18a4 4 0 0 1 2-3M22 18a4 4 0 0 0-2-3',
  transfer: 'M8 19V5M4 9l4-4 4 4M16 5v14M12 15l4 4 4-4',
  trash: 'M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13',
  up: 'M12 19V5M6 11l6-6 6 6',
  users: 'M9 4a3.5 3.5 0 1 0 0 7 3.5 3.5 0 0 0 0-7zM3 20a6 6 0 0 1 12 0M16 4.5a3.5 3.5 0 0 1 0 6M18 15a6 6 0 0 1 3 5',
  warning: 'M12 4l9 16H3zM12 10v4M12 17h.01',
};

/** @typedef {keyof typeof paths} IconName */

/** @param {IconName} name */
export function icon(name) {
  const namespace = 'http://www.w3.org/2000/svg';
  const svg = document.createElementNS(namespace, 'svg');
  svg.setAttribute('class', 'icon');
  svg.setAttribute('viewBox', '0 0 24 24');
  svg.setAttribute('aria-hidden', 'true');
  svg.appendChild(document.createElementNS(namespace, 'path')).setAttribute('d', paths[name]);
  return svg;
}
