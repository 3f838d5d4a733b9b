import assert from 'node:assert/strict';
import { inspect } from '../../inspect.js';
import { eventually } from '../../server.js';

export default {
  async 'an admin makes a team with a member and a quota, and deletes it with its links'(tab, server) {
    const key = await server.addUser('tom');
    await tab.signIn(server.adminKey, 'teams');
    await tab.click('Add a team');
    await tab.fill({ 'Team name': 'press' });
    await tab.page.keyboard.press('Enter');
    await tab.click('Add a member');
    await tab.fill({ Name: 'tim' });
    tab.allowRefusals(404);
    await tab.click('Add');
    await tab.sees('tim', tab.dialog.locator('.field .complaint'));
    await tab.fill({ Name: 'tom' });
    await tab.click('Add');
    await tab.sees('Editor', tab.region('Members'));
    await tab.click('Set a quota');
    await tab.fill({ 'New links': '5', 'Period': 'month' });
    await tab.click('Save');
    await tab.sees('0 / 5 per month');

    await server.addLinks(key, [{ code: 'of-press', url: 'https://example.com/', owner: 'press' }]);
    await tab.click('Delete');
    await tab.sees('press has 1 link.');
    await tab.fill({ 'The links': 'delete' });
    await tab.click('Delete', tab.dialog);
    await tab.button('Add a team').waitFor();
    await eventually(() => server.visit('of-press'), '410');
  },

  async 'a team’s manager sets its members, and a viewer can only leave'(tab, server) {
    const [key] = await Promise.all(['uma', 'vic'].map((name) => server.addUser(name)));
    await server.api('POST', 'teams', { name: 'events' });
    await server.api('PUT', 'teams/events/members/uma', { role: 'manager' });
    await server.api('PUT', 'teams/events/members/vic', { role: 'editor' });
    await tab.signIn(key, 'teams');
    await tab.page.getByRole('link', { name: 'events' }).click();
    await tab.click('Remove');
    await tab.click('Remove', tab.dialog);
    await tab.seesAll(tab.region('Members').locator('td[data-label=Name]'), ['uma']);
    await tab.click('Change the role');
    await tab.fill({ Role: 'viewer' });
    await tab.click('Save');
    await tab.seesAll(tab.page.locator('main button'), ['Leave']);
    tab.allowRefusals(404);
    await tab.click('Leave');
    await tab.click('Leave', tab.dialog);
    await tab.sees('No teams yet');
    assert.deepEqual((await server.api('GET', 'teams/events')).members, []);
  },

  async 'the events say who changed an account, a team and a link'(tab, server) {
    const key = await server.addUser('wes', { admin: true });
    await server.api('POST', 'teams', { name: 'audit', quota: { creates: 1000, period: 'day' } }, key);
    await server.api('PUT', 'teams/audit/members/wes', { role: 'manager' }, key);
    await server.addLinks(key, [{ code: 'audited', url: 'https://example.com/old' }]);
    await server.api('PATCH', 'links/audited', { url: 'https://example.com/new' }, key);
    await tab.signIn(key, 'events');
    await tab.sees(/Link changed.*audited.*wes.*example.com\/old → https:\/\/example.com\/new/);
    await tab.sees(/Member added.*audit.*wes.*Manager/);
    await tab.sees(/Team added.*audit.*New links 1,000 · per day/);
    await tab.fill({ Language: 'zh-Hans' });
    await tab.sees(/已添加成员.*audit.*管理者/);
    await inspect(tab, 'events-chinese');
  },
};
