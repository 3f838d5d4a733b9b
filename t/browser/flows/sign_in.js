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
    await tab.seesAll(tab.page.locator('nav a'), ['Links', 'Overview', 'Import and export', 'My account']);
    const readable = await tab.page.evaluate(() => [
      document.cookie,
      ...Object.values({ ...localStorage, ...sessionStorage }),
    ]);
    assert.deepEqual(readable, ['', 'set']);
    await tab.click('Sign out');
    await tab.button('Sign in').waitFor();
    assert.deepEqual(await tab.page.context().cookies(), []);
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
    await server.api('DELETE', `users/ben/keys/${keys[0].id}`);
    tab.expectRefusal(401);
    await tab.go('overview');
    await tab.sees('Your sign-in has ended');
  },
};
