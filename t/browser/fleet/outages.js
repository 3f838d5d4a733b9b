import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually } from '../server.js';

const figure = (tab, label) => tab.page.locator('.figures .card', { hasText: label }).locator('dd');

/** Waits until both nodes have the store again. */
async function startStore(server) {
  await server.order('start the store');
  const status = async () => (await server.api('GET', 'node')).store.status;
  await eventually(() => Promise.all([status(), status()]), ['ok', 'ok']);
}

// With single sign-on, the page first asks who the caller is. So each sign-in by a form starts with a 401.
export default {
  async 'after a takedown the page says which nodes lack it, until all have it'(tab, server) {
    await server.addLinks(await server.addUser('spammer'), [{ code: 'scam', url: 'https://example.com/scam' }]);
    tab.expectRefusal(401);
    await tab.signIn(server.adminKey, 'fleet');
    await tab.seesAll(figure(tab, 'Healthy'), ['3']);
    await server.order('stop the edge');
    await tab.go('link?code=scam');
    await tab.click('Disable');
    const panel = tab.region('The change on each node');
    await tab.seesAll(panel.locator('.badge.bad'), ['tokyo']);
    await tab.seesAll(panel.locator('.badge.good'), ['north', 'south']);
    await inspect(tab, 'takedown');
    await server.order('start the edge');
    await tab.sees('Every node has the change', panel);
  },

  async 'the fleet shows a node that is lost, and forgets it'(tab, server) {
    await server.order('stop the edge');
    tab.expectRefusal(401);
    await tab.signIn(server.adminKey, 'fleet');
    await tab.sees(/tokyo.*Lost.*Edge/);
    await inspect(tab, 'fleet-lost');
    await tab.click('Forget');
    await tab.click('Forget', tab.dialog);
    await tab.seesAll(tab.page.locator('td[data-label=Node]'), ['north', 'south']);
  },

  async 'this node stays current through an outage of the store, and a reload keeps the dashboard'(tab, server) {
    await server.addUser('chief', { admin: true, password: 'a long password' });
    tab.expectRefusal(401);
    await tab.signInAs('chief', 'a long password', 'node');
    const store = tab.region('Store').locator('.badge');
    await tab.seesAll(store, ['Healthy']);
    // Each node has now heard from this admin, and a change to the accounts makes that knowledge old.
    await Promise.all([1, 2].map(() => tab.page.request.get(`${server.url}api/v1/me`)));
    await server.addUser('latecomer');
    tab.allowRefusals(503);
    await server.order('stop the store');
    try {
      await tab.seesAll(store, ['Down']);
      await tab.page.reload();
      await tab.sees('The store cannot be reached.');
      await tab.seesAll(store, ['Down']);
      await inspect(tab, 'outage');
      assert.equal(await tab.field('Domain').locator('option').count(), 2);
    } finally {
      await startStore(server);
    }
    await tab.seesAll(store, ['Healthy']);
  },

  async 'a user who is no admin keeps the dashboard through a reload in an outage'(tab, server) {
    await server.addUser('dot', { password: 'a long password' });
    tab.expectRefusal(401);
    await tab.signInAs('dot', 'a long password');
    tab.allowRefusals(503);
    await server.order('stop the store');
    try {
      await tab.page.reload();
      await tab.sees('Service unavailable', tab.page.locator('.shell'));
    } finally {
      await startStore(server);
    }
    await tab.sees('No links yet');
  },
};
