import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { eventually } from '../server.js';

// The destination answers only after the second press, as one does that is further away than a double click is long.
async function pressTwice(tab, server, link, fill) {
  const { page } = tab;
  const site = createServer().listen(0, '127.0.0.1');
  await once(site, 'listening');
  const url = `http://127.0.0.1:${site.address().port}/`;
  tab.otherSites.push(url);
  try {
    await server.addLinks(server.adminKey, [{ ...link, url, max_clicks: 1 }]);
    await page.goto(`${server.url}${link.code}`);
    await tab.fill(fill);
    const { x, y } = await tab.button('Open link').boundingBox();
    const arrival = once(site, 'request');
    await page.mouse.click(x + 9, y + 9);
    const [, response] = await arrival;
    await page.mouse.click(x + 9, y + 9, { clickCount: 2 });
    response.writeHead(200, { 'Content-Type': 'text/html' }).end('<link rel="icon" href="data:,"><p>Arrived</p>');
    await tab.sees('Arrived');
    assert.equal(page.url(), url);
  } finally {
    await page.goto('about:blank');
    site.closeAllConnections();
    site.close();
  }
}

export default {
  async 'visitors can tell scheduled, disabled and over-quota links apart'(tab, server) {
    await server.addUser('rationed');
    const { key } = await server.api('POST', 'users/rationed/keys', { quota: { redirects: 1, period: 'month' } });
    const url = 'https://example.com/';
    await server.addLinks(key, [
      { code: 'v-later', url, starts_at: '2099-01-01' },
      { code: 'v-off', url, enabled: false },
      { code: 'v-spent', url },
    ]);
    await eventually(() => server.visit('v-spent'), '429');
    const headings = new Set();
    for (const [code, status] of Object.entries({ 'v-later': 404, 'v-off': 410, 'v-spent': 429, 'v-never': 404 })) {
      tab.expectRefusal(status);
      await tab.page.goto(server.url + code);
      headings.add(await tab.page.locator('h1').innerText());
    }
    assert.equal(headings.size, 4, [...headings].join(' | '));
  },

  async 'a double click on the password page opens a one-time link'(tab, server) {
    tab.expectRefusal(401);
    await pressTwice(tab, server, { code: 'once-locked', password: 'open sesame' }, { Password: 'open sesame' });
  },

  async 'a double click on the confirm page opens a one-time link'(tab, server) {
    await pressTwice(tab, server, { code: 'once-asked', confirm: true }, {});
  },
};
