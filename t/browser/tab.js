// A page in a profile of its own. It notes as faults all console errors and all requests to other servers.
import { readFileSync } from 'node:fs';
import { eventually, patience } from './server.js';

export class Tab {
  faults = [];
  #expected = [];

  static async open(browser, server) {
    const context = await browser.newContext({
      viewport: { width: 1280, height: 800 },
      locale: 'en-US',
      timezoneId: 'Asia/Shanghai',
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
    });
    context.setDefaultTimeout(patience);
    return new Tab(await context.newPage(), server);
  }

  constructor(page, server) {
    this.page = page;
    this.server = server;
    page.on('pageerror', (error) => this.faults.push(`uncaught: ${error.stack}`));
    page.on('request', (request) => {
      if (
        !request
          .url()
          .replace(/^blob:/, '')
          .startsWith(server.url)
      ) {
        this.faults.push(`request to ${request.url()}`);
      }
    });
    page.on('console', (message) => {
      const index = this.#expected.findIndex((text) => message.text().match(`^Failed to load resource.*${text}`));
      if (index >= 0) {
        this.#expected.splice(index, 1);
      } else if (message.type() === 'error') {
        this.faults.push(`console: ${message.text()} ${message.location().url}`);
      }
    });
  }

  /** Chromium logs each failed request as an error. This allows one, by its status or its network error. */
  expectRefusal(status) {
    this.#expected.push(status);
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
  async download(name) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), this.click(name)]);
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }

  upload(name, text) {
    return this.field('File').setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
  }
}
