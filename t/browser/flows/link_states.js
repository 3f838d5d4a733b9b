import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually } from '../server.js';

const url = 'https://example.com/';
const row = (tab, code) => tab.page.locator(`.links li[data-key="${code}"]`);

export default {
  async 'each dead link has a badge, the reason and the way out'(tab, server) {
    const key = await server.addUser('state-owner');
    const { key: limited } = await server.api('POST', 'users/state-owner/keys', {
      quota: { redirects: 1, period: 'month' },
    });
    await server.addLinks(limited, [{ code: 'st-quota', url }]);
    await server.addLinks(key, [
      { code: 'st-domain', url: 'https://state-blocked.example/' },
      { code: 'st-once', url, max_clicks: 1 },
      { code: 'st-limit', url, max_clicks: 5, rules: [{ if: { device: 'ios' }, url: `${url}ios` }] },
      { code: 'st-later', url, starts_at: '2099-01-01' },
      { code: 'st-over', url, expires_at: '2020-01-01' },
      { code: 'st-off', url, enabled: false },
    ]);
    const block = await server.api('POST', 'blocks', { domain: 'state-blocked.example' });
    const pressed = await fetch(`${server.url}st-once`, {
      method: 'POST',
      redirect: 'manual',
      headers: { 'User-Agent': 'WhatsApp/2.23' },
    });
    assert.equal(pressed.status, 302);
    await eventually(() => server.visit('st-quota'), '429');

    await tab.signIn(server.adminKey, 'links?owner=state-owner');
    for (const [code, badges, advice] of [
      ['st-domain', ['Blocked'], 'state-blocked.example is blocked. Change the destination'],
      ['st-quota', ['Over quota'], 'It works again at'],
      ['st-once', ['Used up', '0 of 1 left'], 'Raise its click limit'],
      ['st-later', ['Scheduled'], 'It starts at Jan 1, 2099'],
      ['st-over', ['Expired'], 'Edit its expiry'],
      ['st-off', ['Disabled'], 'until it is enabled'],
    ]) {
      await tab.seesAll(row(tab, code).locator('.badge'), badges);
      await tab.sees(advice, row(tab, code));
    }
    await inspect(tab, 'links-states');
    await server.api('DELETE', `blocks/${block.id}`);
    await tab.comeBack();
    await tab.seesAll(row(tab, 'st-domain').locator('.badge'), []);

    await tab.go('link?code=st-limit');
    await tab.seesAll(tab.page.locator('.about .badge'), ['Live', '5 of 5 left', 'Rules']);
    await tab.sees(`Device iOS → ${url}ios`, tab.page.locator('.about'));
    await server.api('PATCH', 'users/state-owner', { blocked: true });
    await tab.comeBack();
    await tab.sees('Its owner state-owner is blocked');
    await inspect(tab, 'link-blocked');

    await eventually(async () => (await server.api('GET', 'links/st-quota/stats')).clicks, 1);
    await tab.go('overview');
    const top = tab.region('Top links');
    await top.locator('li').first().waitFor();
    for (const more of await top.getByRole('button').all()) {
      await more.click();
    }
    await tab.seesAll(top.locator('li', { hasText: 'st-quota' }).locator('.badge'), ['Blocked']);
  },

  async 'the banner of a new link notices by itself that the link has died'(tab, server) {
    await tab.signIn(await server.addUser('banner-owner'));
    const box = tab.region('New link');
    await box.getByText('Options').click();
    await tab.fill({ 'Long URL': url, 'Custom code': 'st-banner', 'Click limit': '1' }, box);
    await tab.click('Shorten');
    await tab.sees('Your short link is ready');
    await fetch(`${server.url}st-banner`, { method: 'POST', redirect: 'manual' });
    await tab.sees('Used up', box);
    assert.equal(await box.getByText('Your short link is ready').count(), 0);
  },

  async 'a page that cannot stay current says so, and keeps what it has'(tab, server) {
    const key = await server.addUser('stale-owner');
    await server.addLinks(key, [{ code: 'st-stale', url }]);
    await tab.signIn(key);
    await row(tab, 'st-stale').waitFor();
    await tab.page.route('**/v1/links?*', (route) => {
      tab.expectRefusal('ERR_FAILED');
      return route.abort();
    });
    await tab.comeBack();
    await tab.sees('This is as it was at');
    await row(tab, 'st-stale').waitFor();
    await tab.page.unrouteAll({ behavior: 'wait' });
    await tab.comeBack();
    await tab.page.getByText('This is as it was at').waitFor({ state: 'detached' });
  },

  async 'warnings stand beside their fields'(tab, server) {
    await server.addUser('warned');
    const key = await server.addUser('warner');
    await server.addLinks(key, [{ code: 'st-warn', url, redirect_status: 301 }]);
    await tab.signIn(key);
    const beside = (label) => tab.dialog.locator('.field', { has: tab.field(label) }).locator('.caution');
    await tab.click('Edit');
    await tab.click('Add a rule', tab.dialog);
    await tab.fill(
      {
        'Destination': `${url}new`,
        'Only for these users': 'Warned, @warned, warned warner, warned、warner',
        'Expires': '2020-01-01T08:00',
        'Send to': `${url}all`,
      },
      tab.dialog,
    );
    await tab.click('Save');
    await tab.sees('Saved, but check what is marked.');
    await eventually(() => beside('Only for these users').count(), 4);
    await tab.sees('“Warned” is no user or team, so it lets nobody in. Did you mean “warned”?');
    await tab.sees('“Expires” is in the past', beside('Expires'));
    await tab.sees('Rule 1 has no condition', tab.dialog.getByRole('group', { name: 'Routing rules' }));
    await tab.sees('This was a permanent redirect', tab.dialog);
    await inspect(tab, 'dialog-warnings');
  },

  async 'warnings and refusals are in Chinese, under the labels of their fields'(tab, server) {
    await tab.signIn(await server.addUser('warned-zh'));
    await tab.fill({ Language: 'zh-Hans' });
    await tab.page.getByText('更多选项').click();
    await tab.fill({ 长网址: url, 生效时间: '2021-01-01T08:00', 过期时间: '2020-01-01T08:00' });
    tab.expectRefusal(400);
    await tab.click('缩短');
    const complaint = tab.page.locator('.field:has([name="expires_at"]) .complaint');
    await tab.seesAll(complaint, ['请求无效：“过期时间”须晚于开始时间。']);
    await tab.fill({ 生效时间: '' });
    await tab.click('缩短');
    await tab.sees('该链接目前无法跳转');
    await tab.sees(/^“过期时间”（.*）已过/);
    await inspect(tab, 'chinese-warning');
    await tab.click('去修改');
    await tab.sees('已过', tab.dialog.locator('.field:has([name="expires_at"])'));
  },
};
