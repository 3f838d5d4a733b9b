import assert from 'node:assert/strict';
import { eventually } from '../server.js';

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
    await tab.button('Remove admin rights').waitFor();

    await tab.click('Delete');
    await tab.click('Delete', tab.dialog);
    await tab.button('Add a user').waitFor();
    await assert.rejects(server.api('GET', 'users/lee@example.com'), /not_found/);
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
    await tab.sees(`${Number(((memory.requests / requests) * 100).toFixed(1))}%`, tab.page.locator('.figures'));
    await tab.seesAll(tab.page.locator('.tiers .badge'), ['Healthy', 'Healthy', 'Healthy', 'Healthy']);
  },

  async 'a user who is no admin is told so on an admin’s page'(tab, server) {
    tab.expectRefusal(403);
    await tab.signIn(await server.addUser('max'), 'users');
    await tab.sees('Not allowed');
  },
};
