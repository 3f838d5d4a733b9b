// A page in a profile of its own. It notes as faults all console errors and all requests to other servers.
import { readFileSync } from 'node:fs';
import { eventually, patience } from './server.js';

/** Runs in the page. A toast goes after seconds, which a busy machine can sleep through. */
function recordToasts() {
  window.toldInToasts = [];
  new MutationObserver((changes) => {
    const toasts = changes.filter(({ target }) => target.matches?.('#toasts, .toasts'));
    window.toldInToasts.push(...toasts.flatMap(({ addedNodes }) => [...addedNodes].map((node) => node.textContent)));
  }).observe(document, { childList: true, subtree: true });
}

export class Tab {
  faults = [];
  /** Where the page may send requests, besides the server. */
  otherSites = [];
  #expected = [];
  #allowed = [];

  static async open(browser, server, options = {}) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      locale: 'en-US',
      timezoneId: 'Asia/Shanghai',
      ignoreHTTPSErrors: true,
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.setDefaultTimeout(patience);
    await context.addInitScript(recordToasts);
    return new Tab(await context.newPage(), server);
  }

  constructor(page, server) {
    this.page = page;
    this.server = server;
    page.on('pageerror', (error) => this.faults.push(`uncaught: ${error.stack}`));
    page.on('request', (request) => {
      const url = request.url().replace(/^blob:/, '');
      if (![server.url, ...this.otherSites].some((site) => url.startsWith(site))) {
        this.faults.push(`request to ${request.url()}`);
      }
    });
    page.on('console', (message) => {
      const fits = (text) => message.text().match(`^Failed to load resource.*${text}`);
      const index = this.#expected.findIndex(fits);
      if (index >= 0) {
        this.#expected.splice(index, 1);
      } else if (message.type() === 'error' && !this.#allowed.some(fits)) {
        this.faults.push(`console: ${message.text()} ${message.location().url}`);
      }
    });
  }

  /** Chromium logs each failed request as an error. This allows one, by its status or its network error. */
  expectRefusal(status) {
    this.#expected.push(status);
  }

  /** Allows any number from now on, for a page that keeps asking. */
  allowRefusals(status) {
    this.#allowed.push(status);
  }

  go(address = '') {
    return this.page.goto(`${this.server.url}admin/#/${address}`);
  }

  async signIn(key = this.server.adminKey, address = '') {
    await this.go(address);
    await this.click('With a key');
    await this.field('API key').fill(key);
    await this.page.keyboard.press('Enter');
    await this.page.locator('.shell').waitFor();
  }

  async signInAs(name, password, address = '') {
    await this.go(address);
    await this.fill({ Name: name, Password: password });
    await this.click('Sign in');
    await this.page.locator('.shell').waitFor();
  }

  get dialog() {
    return this.page.getByRole('dialog');
  }

  button(name, within = this.page) {
    return within.getByRole('button', { name, exact: true });
  }

  click(name, within) {
    return this.button(name, within).click();
  }

  field(label, within = this.page) {
    return within.getByLabel(label, { exact: true }).and(this.page.locator('input, select'));
  }

  /** Takes values by label. */
  async fill(values, within) {
    for (const [label, value] of Object.entries(values)) {
      const control = this.field(label, within);
      if (typeof value === 'boolean') {
        await control.setChecked(value);
      } else if (await control.evaluate((element) => element.tagName === 'SELECT')) {
        await control.selectOption(value);
      } else {
        await control.fill(value);
      }
    }
  }

  region(name) {
    return this.page.getByRole('region', { name, exact: true });
  }

  sees(text, within = this.page) {
    return within.getByText(text).filter({ visible: true }).first().waitFor();
  }

  /** Waits until a toast that starts with this text has been shown. */
  wasTold(text) {
    const isTold = (start) => window.toldInToasts.some((toast) => toast.startsWith(start));
    return eventually(() => this.page.evaluate(isTold, text), true);
  }

  /** The page looks again when its window gets the focus, which spares the wait for its timer. */
  comeBack() {
    return this.page.evaluate(() => dispatchEvent(new Event('focus')));
  }

  /** Waits until the elements have these texts, with white space squeezed. */
  seesAll(locator, texts) {
    return eventually(
      async () => (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, ' ').trim()),
      texts,
    );
  }

  clipboard() {
    return this.page.evaluate(() => navigator.clipboard.readText());
  }

  /** Presses a button, and returns the file that it saves. */
  async download(name, within) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.click(name, within)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  upload(name, text) {
    return this.field('File').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
  }
}
