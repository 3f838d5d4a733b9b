import assert from 'node:assert/strict';
import { eventually, Server } from '../server.js';

const names = (tab) => tab.page.locator('.links .name > a');
const shortNames = (server, ...codes) => codes.map((code) => `${server.url.slice('http://'.length)}${code}`);

export default {
  async 'paste, Enter and Enter put a working short link on the clipboard, and its QR code can be saved'(tab, server) {
    await tab.signIn(await server.addUser('cleo'));
    await tab.page.keyboard.insertText('example.com/a?b=1');
    await tab.page.keyboard.press('Enter');
    await tab.sees('Your short link is ready');
    await tab.page.keyboard.press('Enter');
    await tab.wasTold('Copied');
    const code = (await tab.clipboard()).slice(server.url.length);
    assert.equal(await server.visit(code), '302 https://example.com/a?b=1');
    await tab.seesAll(names(tab), shortNames(server, code));

    await tab.click('QR code', tab.region('New link'));
    await eventually(() => tab.dialog.locator('img').evaluate((image) => image.naturalWidth > 0), true);
    const png = await tab.download('Save as PNG');
    assert.deepEqual([png.name, png.bytes.toString('latin1', 1, 4)], [`${code}.png`, 'PNG']);
    assert.match((await tab.download('Save as SVG')).bytes.toString(), /<svg/);
  },

  async 'copying works where the browser offers no clipboard API, as on plain HTTP'(tab, server) {
    const key = await server.addUser('cora');
    await server.addLinks(key, [{ code: 'plain-http', url: 'https://example.com/' }]);
    await tab.signIn(key);
    await tab.page.evaluate(() => Object.defineProperty(navigator, 'clipboard', { configurable: true }));
    await tab.click('Copy');
    await tab.wasTold('Copied');
    await tab.page.evaluate(() => delete navigator.clipboard);
    assert.equal(await tab.clipboard(), `${server.url}plain-http`);
  },

  async 'every option reaches the link, and a refusal points at its input'(tab, server) {
    await tab.signIn(await server.addUser('dan'));
    const box = tab.region('New link');
    await box.getByText('Options').click();
    await tab.fill(
      {
        'Long URL': 'https://example.com/all',
        'Custom code': '活动/all',
        'Title': 'All options',
        'Tags': 'a, b，c',
        'Campaign': 'spring',
        'Channel': 'sms',
        'Starts': '2020-01-01T08:00',
        'Expires': '2099-01-01T08:00',
        'Click limit': '5',
        'Afterwards, send to': 'https://example.com/over',
        'Password': 'open sesame',
        'Only for these users': 'dan',
        'Redirect status': '307',
        'Pass the visitor’s query string on': true,
      },
      box,
    );
    await tab.click('Add a rule');
    await tab.fill({ 'Device': 'ios', 'Country': 'CN', 'Send to': 'https://example.com/ios' }, box);
    await tab.click('Add a rule');
    await tab.click('Split traffic', box.getByRole('group', { name: 'Rule 2' }));
    await tab.field('Send to').nth(1).fill('https://example.com/a');
    await tab.field('Send to').nth(2).fill('javascript:1');
    await tab.field('Weight').nth(1).fill('3');
    await box.getByText('Options', { exact: true }).click();
    tab.expectRefusal(400);
    await tab.click('Shorten');
    await tab.sees('Invalid URL');
    assert.equal(await tab.page.locator(':focus[aria-invalid]').inputValue(), 'javascript:1');
    await tab.page.locator(':focus').fill('https://example.com/b');
    await tab.click('Move this rule up');
    await tab.click('Create the link');
    await tab.sees('Your short link is ready');

    const link = await server.api('GET', `links/${encodeURIComponent('活动/all')}`);
    const split = [
      { weight: 1, url: 'https://example.com/a' },
      { weight: 3, url: 'https://example.com/b' },
    ];
    assert.deepEqual(link, {
      ...link,
      title: 'All options',
      tags: ['a', 'b', 'c'],
      campaign: 'spring',
      channel: 'sms',
      starts_at: '2020-01-01T00:00:00Z',
      expires_at: '2099-01-01T00:00:00Z',
      max_clicks: 5,
      expired_url: 'https://example.com/over',
      has_password: true,
      viewers: ['dan'],
      redirect_status: 307,
      forward_query: true,
      rules: [{ split }, { if: { device: 'ios', country: 'CN' }, url: 'https://example.com/ios' }],
    });

    await names(tab).click();
    await tab.seesAll(tab.page.locator('h1'), shortNames(server, '活动/all'));
  },

  async 'an edit changes only what was touched, and deleting asks first'(tab, server) {
    const key = await server.addUser('eve');
    const kept = { expires_at: '2099-01-01T00:00:31Z', tags: ['one, two'] };
    await server.addLinks(key, [
      { code: 'edit-me', url: 'https://example.com/1', title: 'Old', password: 'secret', ...kept },
    ]);
    await tab.signIn(key);
    await tab.click('Edit');
    await tab.fill({ 'Destination': 'https://example.com/2', 'Title': '', 'Remove the password': true }, tab.dialog);
    await tab.click('Save');
    await tab.sees('https://example.com/2');
    const link = await server.api('GET', 'links/edit-me');
    assert.deepEqual(link, { ...link, title: null, has_password: false, ...kept });

    await tab.button('Disable').press('Enter');
    await tab.button('Enable').waitFor();
    assert.equal(await server.visit('edit-me'), '410');
    await tab.page.keyboard.press('Enter');
    await eventually(() => server.visit('edit-me'), '302 https://example.com/2');

    await tab.button('Disable').waitFor();
    await tab.click('Delete');
    await tab.page.keyboard.press('Enter');
    await tab.dialog.waitFor({ state: 'detached' });
    assert.equal(await server.visit('edit-me'), '302 https://example.com/2');
    await tab.click('Delete');
    await tab.click('Delete', tab.dialog);
    await tab.sees('No links yet');
    assert.equal(await server.visit('edit-me'), '410');
  },

  async 'a map is imported, and its path codes can be found, opened, edited and deleted'(tab, server) {
    const site = new Server(`${server.url}paths/`, server.adminKey);
    tab.server = site;
    // The page may look again just as its link goes.
    tab.allowRefusals(404);
    await tab.signIn(site.adminKey, 'transfer');
    await tab.upload('redirects.map', '/docs/api/ /one;\n"/q&a 100%25/stats?id=%2F" /two;\n');
    await tab.click('Import');
    await tab.seesAll(tab.page.locator('.figures dd'), ['2', '0', '0', '0']);

    for (const address of ['q%26a%20100%25/stats?id=%2F', 'docs/api/']) {
      await tab.go(`links?q=${encodeURIComponent(site.url + address)}`);
      await tab.seesAll(names(tab), shortNames(site, decodeURI(address)));
      await names(tab).click();
      await tab.sees('Clicks in all');
      await tab.click('Edit');
      await tab.fill({ Destination: '/new' }, tab.dialog);
      await tab.click('Save');
      await tab.page.locator(`.destination a[href="${server.url}new"]`).waitFor();
      assert.equal(await site.visit(address.toUpperCase()), '302 /new');
      await tab.click('Delete');
      await tab.click('Delete', tab.dialog);
      await tab.page.waitForURL(/#\/links/);
      await eventually(() => site.visit(address), '410');
    }
  },

  async 'the list pages, searches and filters, and the back button returns to the same page'(tab, server) {
    const key = await server.addUser('finn');
    const codes = Array.from({ length: 30 }, (_, number) => `item${String(number).padStart(2, '0')}`);
    const labels = { item03: { tags: ['red'] }, item04: { campaign: 'autumn' } };
    await server.addLinks(
      key,
      codes.map((code) => ({ code, url: `https://example.com/${code}`, ...labels[code] })),
    );
    const shows = (...some) => tab.seesAll(names(tab), shortNames(server, ...some));
    await tab.signIn(key);
    await shows(...codes.slice(5).reverse());
    await tab.click('Next');
    await shows(...codes.slice(0, 5).reverse());
    await names(tab).first().click();
    await tab.sees('Clicks in all');
    await tab.page.goBack();
    await tab.sees('Page 2');

    await tab.page.getByRole('link', { name: '#red' }).click();
    await shows('item03');
    await tab.fill({ Tag: '', Campaign: 'autumn' }, tab.page.getByRole('search'));
    await shows('item04');
    await tab.page.locator('h1').click();
    await tab.page.keyboard.type('/nowhere');
    await tab.sees('No link matches');
    await tab.click('Clear the filters');
    await tab.fill({ 'Search links': `${server.url}item17` });
    await shows('item17');
    await tab.page.reload();
    await shows('item17');
  },

  async 'a search follows cursors past short pages, with an exact code first'(tab, server) {
    const key = await server.addUser('gus');
    await server.addLinks(
      key,
      ['deep', 'deep1', 'deep2'].map((code) => ({ code, url: 'https://example.com/' })),
    );
    await tab.signIn(key);
    // One link a call, as where a million links lie between them.
    await tab.page.route('**/v1/links?*', (route) =>
      route.continue({
        url: route
          .request()
          .url()
          .replace(/limit=\d+/, 'limit=1'),
      }),
    );
    await tab.fill({ 'Search links': 'deep' });
    await tab.seesAll(names(tab), shortNames(server, 'deep', 'deep2', 'deep1'));
  },

  async 'a list shows that it is loading, says why it failed, and can be tried again'(tab, server) {
    const held = new Promise((resolve) => tab.page.route('**/v1/links?*', resolve, { times: 1 }));
    await tab.signIn(await server.addUser('hal'));
    await tab.sees('Loading…');
    tab.expectRefusal('ERR_FAILED');
    // The list would soon try again by itself, and take the button away.
    let onpress;
    const pressed = new Promise((resolve) => (onpress = resolve));
    await tab.page.route('**/v1/links?*', (route) => pressed.then(() => route.continue()));
    await (await held).abort();
    await tab.sees('The server cannot be reached');
    await tab.click('Try again');
    onpress();
    await tab.sees('No links yet');
  },
};
