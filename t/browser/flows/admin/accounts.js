import assert from 'node:assert/strict';
import { inspect } from '../../inspect.js';
import { eventually } from '../../server.js';

export default {
  async 'an admin adds a user and a key with a quota, then revokes, blocks and deletes'(tab, server) {
    await tab.signIn(server.adminKey, 'users');
    await tab.click('Add a user');
    await tab.fill({ Name: 'lee@example.com' }, tab.dialog);
    await tab.click('Add');
    await tab.click('Add a key');
    await tab.fill({ 'Label': 'shop', 'New links': '10', 'Period': 'month' }, tab.dialog);
    await tab.click('Add');
    const key = await tab.page.locator('.secret').innerText();
    await tab.click('Done');
    await server.addLinks(key, [{ code: 'of-lee', url: 'https://example.com/' }]);
    await tab.page.reload();
    await tab.sees('1 / 10 per month');

    await tab.click('Revoke');
    await tab.click('Revoke', tab.dialog);
    await tab.sees('No keys yet');
    await assert.rejects(server.api('GET', 'me', undefined, key), /wrong_key/);

    await tab.click('Set a password');
    await tab.fill({ 'New password': 'a long password' });
    await tab.click('Save');
    await tab.sees('Password or key');
    await server.api('POST', 'login', { name: 'lee@example.com', password: 'a long password' });

    await tab.click('Block');
    await tab.click('Block', tab.dialog);
    await eventually(async () => (await server.visit('of-lee')).startsWith('302'), false);
    await tab.click('Unblock');
    await eventually(() => server.visit('of-lee'), '302 https://example.com/');
    await tab.click('Make admin');
    await tab.sees('Make lee@example.com an admin?');
    assert.equal((await server.api('GET', 'users/lee@example.com')).admin, false);
    await tab.click('Make admin', tab.dialog);
    await tab.button('Remove admin rights').waitFor();

    tab.allowRefusals(404);
    await tab.click('Delete');
    await tab.sees('lee@example.com has 1 link.');
    await tab.fill({ 'The links': 'keep' });
    await tab.click('Delete', tab.dialog);
    await tab.button('Add a user').waitFor();
    await assert.rejects(server.api('GET', 'users/lee@example.com'), /not_found/);

    await tab.fill({ 'Search users': 'lee@example.com' });
    await tab.page.getByRole('link', { name: 'Look for links' }).click();
    await tab.fill({ 'The links': 'hand_over', 'New owner': 'admin' });
    await inspect(tab, 'user-deleted');
    await tab.click('Save');
    await tab.sees('No links are left under this name.');
    assert.equal((await server.api('GET', 'links/of-lee')).owner, 'admin');
  },

  async 'deleting a blocked user asks where the links go, and they work for their new owner'(tab, server) {
    const key = await server.addUser('gone');
    await server.addUser('heir');
    await server.addLinks(
      key,
      ['left-1', 'left-2'].map((code) => ({ code, url: 'https://example.com/' })),
    );
    await server.api('PATCH', 'users/gone', { blocked: true });
    await tab.signIn(server.adminKey, 'user?name=gone');
    await tab.click('Delete');
    await tab.sees('gone has 2 links.');
    await tab.seesAll(tab.dialog.locator('option'), ['Choose…', 'Hand them over', 'Delete them']);
    await tab.fill({ 'The links': 'hand_over', 'New owner': 'hair' });
    tab.allowRefusals('40[04]');
    await tab.click('Delete', tab.dialog);
    await tab.sees('hair', tab.dialog.locator('.field .complaint'));
    await inspect(tab, 'user-deletion');
    await tab.fill({ 'New owner': 'heir' });
    await tab.click('Delete', tab.dialog);
    await tab.button('Add a user').waitFor();
    await eventually(() => server.visit('left-2'), '302 https://example.com/');
  },

  async 'users are found by part of a name, and going back keeps the search'(tab, server) {
    await Promise.all(['Quentin', 'jacques'].map((name) => server.addUser(name)));
    await tab.signIn(server.adminKey, 'users');
    await tab.fill({ 'Search users': 'QUE' });
    await tab.seesAll(tab.page.locator('td a'), ['Quentin', 'jacques']);
    await tab.page.getByRole('link', { name: 'jacques' }).click();
    await tab.button('Make admin').waitFor();
    await tab.page.goBack();
    await tab.seesAll(tab.page.locator('td a'), ['Quentin', 'jacques']);
  },

  async 'a key gets a scope, and a user a quota'(tab, server) {
    await server.addUser('ola');
    await tab.signIn(server.adminKey, 'user?name=ola');
    await tab.click('Add a key');
    await tab.fill({ Scope: 'create' });
    await tab.click('Add');
    const key = await tab.page.locator('.secret').innerText();
    await tab.click('Done');
    await tab.sees('New links only', tab.region('API keys'));
    await assert.rejects(server.api('GET', 'links', undefined, key), /outside_scope/);

    await tab.click('Set a quota');
    await tab.fill({ 'New links': '0', 'Period': 'month' });
    await tab.click('Save');
    await tab.sees('Quota spent');
    await assert.rejects(server.api('POST', 'links', { url: 'https://example.com/' }, key), /create_quota/);
    await tab.click('Set a quota');
    await tab.fill({ 'New links': '' });
    await tab.click('Save');
    await eventually(async () => (await server.api('GET', 'users/ola')).quota, null);
  },

  async 'an admin is warned before blocking their own address'(tab, server) {
    const own = '192.0.2.77';
    await tab.page.setExtraHTTPHeaders({ 'X-Real-IP': own });
    const blocks = async () => (await server.api('GET', 'blocks')).blocks.filter(({ ip }) => ip?.startsWith(own));
    await tab.signIn(server.adminKey, 'blocks');
    await tab.fill({ 'Kind': 'ip', 'Domain or range': own });
    tab.expectRefusal(409);
    await tab.click('Block');
    await tab.sees('would lock you out');
    assert.deepEqual(await blocks(), []);
    tab.allowRefusals(403);
    await tab.click('Block myself');
    await eventually(async () => (await blocks()).length, 1);
    await server.api('DELETE', `blocks/${(await blocks())[0].id}`);
  },

  async 'a password of under 8 characters is refused in the form'(tab, server) {
    await tab.signIn(server.adminKey, 'users');
    await tab.click('Add a user');
    const complaint = () => tab.dialog.locator('[name=password]').evaluate((control) => control.validationMessage);
    await tab.fill({ Name: 'kim', Password: '🔑'.repeat(7) }, tab.dialog);
    assert.equal(await complaint(), 'A password has at least 8 characters.');
    await tab.fill({ Password: '🔑'.repeat(8) }, tab.dialog);
    await tab.click('Add');
    await tab.sees('Password or key');
  },

  async 'an admin blocks a domain and a range, and lifts a block'(tab, server) {
    await server.addLinks(server.adminKey, [{ code: 'phish', url: 'https://www.bad.example/' }]);
    await tab.signIn(server.adminKey, 'blocks');
    await tab.sees('Nothing is blocked');
    await tab.fill({ 'Domain or range': 'bad.example', 'Reason': 'phishing' });
    await tab.click('Block');
    await tab.sees('phishing', tab.page.locator('table'));
    await eventually(async () => (await server.visit('phish')).startsWith('302'), false);

    await tab.fill({ 'Kind': 'ip', 'Domain or range': '203.0.113.0/99' });
    tab.expectRefusal(400);
    await tab.click('Block');
    await tab.sees('Invalid request');
    await tab.fill({ 'Domain or range': '203.0.113.0/24' });
    await tab.click('Block');
    await tab.seesAll(tab.page.locator('td code'), ['203.0.113.0/24', 'bad.example']);

    await tab.button('Unblock').last().click();
    await tab.click('Unblock', tab.dialog);
    await tab.seesAll(tab.page.locator('td code'), ['203.0.113.0/24']);
    await eventually(() => server.visit('phish'), '302 https://www.bad.example/');
  },

  async 'an admin sees this node’s tiers and hit rate'(tab, server) {
    await server.addLinks(server.adminKey, [{ code: 'hit', url: 'https://example.com/' }]);
    await server.visit('hit');
    await server.visit('hit');
    await tab.signIn(server.adminKey, 'node');
    const { requests, memory } = await server.api('GET', 'node');
    const rate = (memory.requests / requests).toLocaleString('en-US', { style: 'percent', maximumFractionDigits: 1 });
    await tab.sees(rate, tab.page.locator('.figures'));
    await tab.seesAll(tab.page.locator('.tiers .badge'), ['Healthy', 'Healthy', 'Healthy', 'Healthy']);
  },

  async 'a user who is no admin is told so on an admin’s page'(tab, server) {
    tab.expectRefusal(403);
    await tab.signIn(await server.addUser('max'), 'users');
    await tab.sees('Not allowed');
  },
};
