// Usage: node run.js URL ADMIN_KEY RESULTS
// Runs each flow in a fresh profile of one Chromium, and appends a line of JSON for it to RESULTS.
import { appendFileSync, existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import admin from './flows/admin.js';
import links from './flows/links.js';
import looks from './flows/looks.js';
import signIn from './flows/sign_in.js';
import stats from './flows/stats.js';
import transfer from './flows/transfer.js';
import { Server } from './server.js';
import { Tab } from './tab.js';

const [url, adminKey, results] = process.argv.slice(2);
const server = new Server(url, adminKey);

const executablePath = process.env.PATH.split(delimiter)
  .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
  .find(existsSync);
if (!executablePath) {
  throw new Error('chromium is not on PATH');
}
const browser = await chromium.launch({ executablePath, args: ['--disable-gpu', '--disable-quic'] });

const onOneLine = (text) => text.replace(/\n+/g, ' | ');
const chosen = new RegExp(process.env.SHORTLINK_FLOWS ?? '');
const flows = Object.entries({ ...signIn, ...links, ...stats, ...transfer, ...admin, ...looks });
for (const [title, flow] of flows.filter(([name]) => chosen.test(name))) {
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
  appendFileSync(results, `${JSON.stringify({ title, failure })}\n`);
  await tab.page.context().close();
}
await browser.close();
