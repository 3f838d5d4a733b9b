import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually } from '../server.js';

const links = [
  { code: 'long', url: `https://example.com/${'x'.repeat(900)}`, title: 'W'.repeat(300), tags: ['y'.repeat(200)] },
  { code: 'beta', url: 'https://example.com/beta/sign-up', title: 'Beta sign-up', password: 'secret', max_clicks: 500 },
  { code: 'webinar', url: 'https://example.com/events/march', title: 'March webinar', expires_at: '2020-01-01' },
  { code: '活动', url: 'https://example.com/zh/festival', title: '春节活动', campaign: 'spring', channel: 'wechat' },
  { url: 'https://example.com/docs/getting-started?ref=readme', tags: ['docs'] },
  {
    code: 'app',
    url: 'https://example.com/app',
    title: 'Get the app',
    rules: [{ if: { device: 'ios' }, url: 'https://example.com/ios' }],
  },
  {
    code: 'spring',
    url: 'https://example.com/sale/spring',
    title: 'Spring sale',
    tags: ['shop', 'sale'],
    campaign: 'spring',
    channel: 'mail',
  },
];

async function addSamples(server) {
  const key = await server.addUser('demo', { admin: true });
  await server.api('POST', 'users/demo/keys', {
    label: 'Web shop',
    quota: { creates: 1000, redirects: 50_000, period: 'day' },
  });
  await server.api('POST', 'teams', { name: 'marketing', quota: { creates: 500, period: 'month' } });
  await server.api('PUT', 'teams/marketing/members/demo', { role: 'manager' });
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000).toISOString();
  await server.addLinks(
    key,
    links.map((link, index) => ({ ...link, created_at: daysAgo(21 - 3 * index) })),
  );
  for (let count = 0; count < 60; ++count) {
    const pick = (...values) => values[Math.floor(Math.sqrt(count * 7)) % values.length];
    await server.visit(count % 4 ? `spring?utm_source=${pick('mail', 'sms', 'poster')}` : pick('app', '活动'), {
      'User-Agent': `Mozilla/5.0 (${pick('Windows NT 10.0', 'Android 14; Mobile')}; rv:128.0) Gecko/20100101 Firefox/128.0`,
      'Accept-Language': pick('en', 'zh', 'de', 'fr'),
      'Referer': `https://${pick('news', 'blog', 'mail', 'forum', 'search', 'shop', 'video', 'wiki')}.example/`,
      'X-Country': pick('US', 'CN', 'DE', 'BR', 'IN'),
      'X-Real-IP': `198.51.100.${count}`,
    });
  }
  await eventually(async () => (await server.api('GET', 'links/spring')).clicks, 45);
  return key;
}

export default {
  async 'every page fits a phone and a desktop, and names its controls'(tab, server) {
    const key = await addSamples(server);
    await tab.go();
    await tab.button('Sign in').waitFor();
    await inspect(tab, 'sign-in');
    await tab.signIn(key);
    const webhook = await server.api('POST', 'webhooks', { url: `${server.url}${'hook'.repeat(30)}` });
    await server.api('PATCH', 'links/long', { channel: 'mail' });
    const addresses = [
      'overview',
      'link?code=spring',
      'link?code=long',
      'users',
      'user?name=admin',
      'account',
      'blocks',
      'teams',
      'team?name=marketing',
      'events',
      'webhooks',
      `webhook?id=${webhook.id}`,
      'backup',
      'fleet',
      'node',
      'transfer',
    ];
    for (const address of addresses) {
      await tab.go(address);
      await inspect(tab, address.replace(/\?.*=/, '-'));
    }
    await server.api('DELETE', `webhooks/${webhook.id}`);
    await tab.upload('links.csv', 'url\nhttps://example.com/imported\nnot a URL\n');
    await tab.click('Import');
    await tab.sees('Refused rows');
    await inspect(tab, 'imported');

    await tab.go('links?owner=demo');
    await inspect(tab, 'links');
    const row = tab.page.locator('.links li', { hasText: 'Get the app' });
    for (const action of ['Edit', 'QR code', 'Delete']) {
      await tab.click(action, row);
      await inspect(tab, `dialog-${action}`);
      await tab.page.keyboard.press('Escape');
    }
    await tab.region('New link').getByText('Options').click();
    await tab.click('Add a rule');
    await tab.click('Split traffic');
    await inspect(tab, 'options');
  },

  async 'the theme follows the system, the language is Chinese on request, and both are remembered'(tab, server) {
    const { page } = tab;
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await tab.signIn(server.adminKey, 'overview');
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    await eventually(async () => (await background()) === light, false);
    await tab.fill({ Language: 'zh-Hans' });
    await tab.sees('链接总数');
    await inspect(tab, 'dark-chinese-overview');

    await page.setViewportSize({ width: 360, height: 740 });
    await tab.click('菜单');
    await inspect(tab, 'dark-chinese-menu');
    await page.getByRole('navigation').getByRole('link', { name: '链接' }).click();
    await tab.fill({ 长网址: 'https://example.com/zh' });
    await tab.click('缩短');
    await tab.sees('短链接已生成');
    await inspect(tab, 'dark-chinese-links');

    await tab.fill({ 主题: 'light' });
    await page.reload();
    await tab.button('缩短').waitFor();
    assert.deepEqual([await background(), await page.locator('html').getAttribute('lang')], [light, 'zh-Hans']);
  },

  async 'visitors get a styled page for a missing link, and a form for a password'(tab, server) {
    const { page } = tab;
    await server.addLinks(server.adminKey, [{ code: 'locked', url: 'https://example.com/', password: 'open sesame' }]);
    tab.expectRefusal(404);
    await page.goto(`${server.url}missing`);
    await tab.sees('This link doesn’t exist');
    assert.equal(await page.evaluate(() => getComputedStyle(document.body).display), 'grid');
    await inspect(tab, 'visitor-missing');

    await page.emulateMedia({ colorScheme: 'dark' });
    tab.expectRefusal(401);
    tab.expectRefusal(401);
    await page.goto(`${server.url}locked`);
    await tab.fill({ Password: 'wrong' });
    await tab.click('Open link');
    await tab.sees('That password is wrong.');
    await inspect(tab, 'visitor-password');
  },
};
