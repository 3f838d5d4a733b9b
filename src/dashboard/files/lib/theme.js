// Light or dark, as chosen or else as the system says.
import { preferences } from './storage.js';

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

export function applyTheme() {
  document.documentElement.dataset.theme = preferences.get('theme') || (systemIsDark.matches ? 'dark' : 'light');
  dispatchEvent(new Event('themechange'));
}

systemIsDark.addEventListener('change', applyTheme);
