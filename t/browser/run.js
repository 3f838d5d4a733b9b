// Usage: node run.js FLOWS URL ADMIN_KEY SCRATCH
// Runs each flow of a folder in a fresh profile of one Chromium, and appends a line of JSON for it to SCRATCH/results.
import { appendFileSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { Server } from './server.js';
import { Tab } from './tab.js';

const [suite, url, adminKey, scratch] = process.argv.slice(2);
const server = new Server(url, adminKey, scratch);

// The headless shell has the same engine as the whole browser, and needs much less CPU.
const executablePath = ['chromium-headless-shell', 'chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => process.env.PATH.split(delimiter).map((place) => join(place, name)))
  .find(existsSync);
if (!executablePath) {
  throw new Error('neither chromium-headless-shell nor chromium is on PATH');
}
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });

const onOneLine = (text) => text.replace(/\n+/g, ' | ');
const chosen = new RegExp(process.env.SHORTLINK_FLOWS ?? '');
const folder = new URL(`${suite}/`, import.meta.url);
const files = readdirSync(folder, { recursive: true }).filter((name) => name.endsWith('.js'));
const modules = await Promise.all(files.sort().map((name) => import(new URL(name, folder))));
const flows = modules.flatMap((module) => Object.entries(module.default));
const report = (result) => appendFileSync(join(scratch, 'results'), `${JSON.stringify(result)}\n`);
for (const [title, flow] of flows) {
  if (!chosen.test(title)) {
    report({ title, skipped: true });
    continue;
  }
  const tab = await Tab.open(browser, server);
  let failure = '';
  try {
    await flow(tab, server);
  } catch (error) {
    failure =
      `${error.stack}\nThe page said:\n${await tab.page.locator('body').innerText().then(onOneLine, String)}`.slice(
        0,
        3000,
      );
  }
  failure = [failure, ...tab.faults].join('\n').trim();
  report({ title, failure });
  await tab.page.context().close();
}
await browser.close();
