import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually } from '../server.js';

const signOn = (tab, cookies) =>
  tab.page.context().addCookies(Object.entries(cookies).map(([name, value]) => ({ name, value, url: tab.server.url })));

// With single sign-on, the page first asks who the caller is. So each sign-in by a form starts with a 401.
export default {
  async 'behind a proxy, a user signs in, shortens, edits, counts, imports, exports and signs out'(tab, server) {
    await server.addUser('ana', { password: 'a long password' });
    tab.expectRefusal(401);
    await tab.signInAs('ana', 'a long password');
    const [cookie] = await tab.page.context().cookies();
    assert(cookie.secure && cookie.httpOnly);
    await tab.fill({ 'Long URL': 'https://example.com/old' });
    await tab.click('Shorten');
    await tab.click('Copy', tab.region('New link'));
    await tab.wasTold('Copied');
    const code = (await tab.clipboard()).slice(server.url.length);
    assert.equal(
      await server.visit(code, { 'User-Agent': 'Mozilla/5.0 Firefox/128.0' }),
      '302 https://example.com/old',
    );

    await tab.go(`link?code=${code}`);
    await tab.click('Edit');
    await tab.fill({ Destination: 'https://example.com/new' }, tab.dialog);
    await tab.click('Save');
    await eventually(
      () => Promise.all([code, code].map((path) => server.visit(path))),
      Array(2).fill('302 https://example.com/new'),
    );
    await eventually(async () => (await server.api('GET', `links/${code}`)).clicks > 0, true);
    await tab.go('overview');
    await tab.sees(code, tab.region('Top links'));

    await tab.go('transfer');
    await tab.upload('links.csv', 'code,url\nbrought,https://example.com/brought\n');
    await tab.click('Import');
    await eventually(() => server.visit('brought'), '302 https://example.com/brought');
    assert.match(String((await tab.download('Export')).bytes), /brought/);
    tab.allowRefusals(401);
    await tab.click('Sign out');
    await tab.button('Sign in').waitFor();
    assert.deepEqual(await tab.page.context().cookies(), []);
  },

  async 'the chosen domain has links of its own, and stays chosen'(tab, server) {
    const key = await server.addUser('bea');
    await server.addLinks(key, [{ code: 'at-home', url: 'https://example.com/home' }]);
    tab.expectRefusal(401);
    await tab.signIn(key);
    await tab.sees('at-home');
    await tab.fill({ Domain: 'shop' });
    await tab.sees('No links yet');
    await tab.fill({ 'Long URL': 'https://example.com/shop' });
    await tab.click('Shorten');
    await tab.page.locator('.links .name a', { hasText: '/shop/' }).click();
    await tab.page.reload();
    await tab.sees('https://example.com/shop');
    const [{ code }] = (await server.api('GET', 'links?namespace=shop')).links;
    assert.equal(await server.visit(`shop/${code}`), '302 https://example.com/shop');
    await inspect(tab, 'domain');
    await tab.fill({ Domain: '' });
    await tab.sees('at-home');
  },

  async 'single sign-on needs no form, and brings its teams'(tab, server) {
    await server.api('POST', 'teams', { name: 'sales' });
    tab.expectRefusal(401);
    await tab.go('teams');
    await tab.button('With single sign-on').waitFor();
    await signOn(tab, { provider: 'cam@example.com', groups: 'sales:manager' });
    await tab.click('With single sign-on');
    await tab.seesAll(tab.page.locator('.who > *'), ['cam@example.com', 'Single sign-on']);
    await tab.page.getByRole('link', { name: 'sales' }).click();
    await tab.button('Add a member').waitFor();
    await inspect(tab, 'single-sign-on');
  },

  async 'single sign-on leads on to a private link, which says when the account is not on its list'(tab, server) {
    await server.api('POST', 'links', { code: 'for-dan', url: `${server.url}admin/#/account`, viewers: ['dan'] });
    tab.allowRefusals(401);
    await tab.page.goto(`${server.url}for-dan`);
    await signOn(tab, { provider: 'eli' });
    await tab.page.getByRole('link', { name: 'Sign in' }).click();
    await tab.sees('not on its list');
    assert.equal(await tab.page.getByRole('link').count(), 0);
    await signOn(tab, { provider: 'dan' });
    await tab.page.reload();
    await tab.page.waitForURL(/#\/account$/);
  },
};
