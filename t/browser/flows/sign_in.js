import assert from 'node:assert/strict';

export default {
  async 'a password signs in until the user signs out, and no script can read the login'(tab, server) {
    await server.addUser('ana', { password: 'a long password' });
    await tab.go('overview');
    tab.expectRefusal(401);
    await tab.fill({ Name: 'ana', Password: 'a wrong one' });
    await tab.click('Sign in');
    await tab.sees('The name or the password is wrong.');
    await tab.fill({ Password: 'a long password' });
    await tab.click('Sign in');
    await tab.sees('No clicks in this period');
    await tab.page.reload();
    await tab.seesAll(tab.page.locator('nav a'), [
      'Links',
      'Overview',
      'Campaigns',
      'Sheets',
      'Import and export',
      'Teams',
      'My account',
    ]);
    const readable = await tab.page.evaluate(() => [
      document.cookie,
      ...Object.values({ ...localStorage, ...sessionStorage }),
    ]);
    const [{ value: login }] = await tab.page.context().cookies();
    assert(!readable.join().includes(login));
    tab.allowRefusals(401);
    await tab.click('Sign out');
    await tab.button('Sign in').waitFor();
    assert.deepEqual(await tab.page.context().cookies(), []);
  },

  async 'a private link leads through the sign-in to its destination'(tab, server) {
    await server.addUser('cyd', { password: 'a long password' });
    const key = await server.addUser('dee');
    await server.api('POST', 'links', { code: 'for-dee', url: `${server.url}admin/#/account`, viewers: ['dee'] });
    tab.expectRefusal(401);
    await tab.page.goto(`${server.url}for-dee`);
    await tab.page.getByRole('link', { name: 'Sign in' }).click();
    await tab.fill({ Name: 'cyd', Password: 'a long password' });
    tab.expectRefusal(401);
    await tab.click('Sign in');
    await tab.sees('not on its list');
    await tab.page.getByRole('link', { name: 'Sign in with another account' }).click();
    await tab.click('With a key');
    await tab.fill({ 'API key': key });
    await tab.click('Sign in');
    await tab.page.waitForURL(/#\/account$/);
  },

  async 'a viewer who has signed in with a key opens a private link, until they sign out'(tab, server) {
    const key = await server.addUser('evan');
    await server.api('POST', 'links', { code: 'for-evan', url: `${server.url}admin/#/account`, viewers: ['evan'] });
    await tab.signIn(key);
    await tab.page.goto(`${server.url}for-evan`);
    await tab.page.waitForURL(/#\/account$/);
    tab.allowRefusals(401);
    await tab.click('Sign out');
    await tab.button('Sign in').waitFor();
    assert.equal((await tab.page.goto(`${server.url}for-evan`)).status(), 401);
  },

  async 'a blocked user is signed out for good, by the button or by a reload'(tab, server) {
    await server.addUser('fern', { password: 'a long password' });
    const block = (blocked) => server.api('PATCH', 'users/fern', { blocked });
    tab.allowRefusals('40[13]');
    for (const leave of [() => tab.click('Sign out'), () => tab.page.reload()]) {
      await tab.signInAs('fern', 'a long password');
      const [{ value: login }] = await tab.page.context().cookies();
      await block(true);
      await leave();
      await tab.button('Sign in').waitFor();
      await block(false);
      await assert.rejects(server.api('GET', 'me', undefined, login), /wrong_key/);
    }
    await tab.sees('Blocked');
  },

  async 'an old tab does nothing as another user, and then shows who that is'(tab, server) {
    await Promise.all(['gwen', 'hank'].map((name) => server.addUser(name, { password: 'a long password' })));
    await tab.signInAs('gwen', 'a long password');
    await tab.fill({ 'Long URL': 'https://example.com/of-gwen' });
    tab.allowRefusals(409);
    // This changes the cookie, as another tab would, but without a word to this one.
    await tab.page.request.post(`${server.url}api/v1/login`, { data: { name: 'hank', password: 'a long password' } });
    await tab.page.keyboard.press('Enter');
    await tab.sees('now signed in as hank, and no longer as gwen');
    await tab.seesAll(tab.page.locator('.who span'), ['hank']);
    assert.deepEqual((await server.api('GET', 'links?q=of-gwen')).links, []);
  },

  async 'signing out in one tab shows in the others'(tab, server) {
    await server.addUser('idris', { password: 'a long password' });
    await tab.signInAs('idris', 'a long password');
    tab.allowRefusals(401);
    const other = await tab.page.context().newPage();
    await other.goto(tab.page.url());
    await tab.click('Sign out', other);
    await tab.sees('Your sign-in has ended');
  },

  async 'a wrong key is refused, and a revoked one leads back to the sign-in'(tab, server) {
    const key = await server.addUser('ben');
    await tab.go();
    await tab.click('With a key');
    tab.expectRefusal(401);
    await tab.fill({ 'API key': 'not the 密钥' });
    await tab.click('Sign in');
    await tab.sees('This key is wrong');
    await tab.signIn(key);
    await tab.sees('No links yet');
    const { keys } = await server.api('GET', 'users/ben/keys');
    tab.allowRefusals(401);
    await server.api('DELETE', `users/ben/keys/${keys[0].id}`);
    await tab.go('overview');
    await tab.sees('Your sign-in has ended');
  },
};
