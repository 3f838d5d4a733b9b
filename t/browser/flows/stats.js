import assert from 'node:assert/strict';
import { chartOf, seesFigures } from '../readings.js';
import { eventually } from '../server.js';

const iphone =
  'Mozilla/5.0 (iPhone; CPU iPhone OS 17_4 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) Version/17.4 Mobile/15E148 Safari/604.1';
const firefox = 'Mozilla/5.0 (X11; Linux x86_64; rv:128.0) Gecko/20100101 Firefox/128.0';

export default {
  async 'the overview and a link’s page show its clicks, for the period that is picked'(tab, server) {
    const key = await server.addUser('ida');
    await server.addLinks(key, [{ code: 'counted', url: 'https://example.com/', campaign: 'launch', channel: 'mail' }]);
    const phone = {
      'User-Agent': iphone,
      'Accept-Language': 'zh-CN',
      'X-Country': 'JP',
      'Referer': 'https://news.example/a',
    };
    for (let count = 0; count < 3; ++count) {
      await server.visit('counted?utm_source=sms', phone);
    }
    await server.visit('counted', { 'User-Agent': firefox, 'Accept-Language': 'de' });
    await eventually(async () => (await server.api('GET', 'links/counted')).clicks, 4);

    await tab.signIn(key, 'overview');
    await seesFigures(tab, ['4', '2', '0', '1']);
    await tab.seesAll(tab.region('Campaigns by channel').locator('tr'), ['Campaign sms mail Total', 'launch 3 1 4']);
    await tab.region('Top links').getByRole('link').click();
    await seesFigures(tab, ['4', '2', '0', '4']);
    const ranks = (name, ...rows) => tab.seesAll(tab.region(name).locator('li'), rows);
    await ranks('Referrers', 'news.example 3 75%', 'Direct 1 25%');
    await ranks('Devices', 'Mobile 3 75%', 'Desktop 1 25%');
    await ranks('Languages', 'Chinese 3 75%', 'German 1 25%');
    await ranks('Countries', 'Japan 3 75%');
    await tab.sees(firefox, tab.region('Latest clicks'));

    const bars = async () => (await chartOf(tab)).counts;
    await eventually(async () => (await bars()).reduce((sum, count) => sum + count), 4);
    await tab.click('24 hours');
    await tab.sees('By hour');
    // One more if the hour turned while the request was under way.
    await eventually(async () => [24, 25].includes((await bars()).length), true);
    await tab.click('Custom');
    await tab.fill({ 'First day': '2020-01-01', 'Last day': '2020-01-31' });
    await tab.sees('No clicks in this period');
    await tab.page.reload();
    await seesFigures(tab, ['0', '0', '0', '4']);
  },

  async 'the clicks in all keep up, imported ones are explained, and test visits can be erased'(tab, server) {
    await server.addLinks(server.adminKey, [{ code: 'tried', url: 'https://example.com/', clicks: 500 }]);
    await tab.signIn(server.adminKey, 'link?code=tried');
    await seesFigures(tab, ['0', '0', '0', '500']);
    await tab.sees('Imported: 500 of the clicks in all.');
    await tab.sees('The log has no clicks of this link.');

    await server.visit('tried', { 'User-Agent': firefox, 'X-Country': 'DE' });
    await seesFigures(tab, ['1', '1', '0', '501']);
    assert.match((await tab.download('Save as CSV')).bytes.toString(), /^countries,DE,,1\r$/m);

    await tab.click('Erase test visits');
    await tab.click('Erase', tab.dialog);
    await seesFigures(tab, ['0', '0', '0', '500']);
    await tab.sees('The log has no clicks of this link.');
  },

  async 'titles, tags, URLs and referrers stay text'(tab, server) {
    const markup = '\'"><u>x</u>';
    const key = await server.addUser('jo');
    const url = `https://example.com/${markup}`;
    await server.addLinks(key, [{ code: 'markup', url, title: markup, tags: [markup], campaign: markup }]);
    await server.visit(`markup?utm_source=${encodeURIComponent(markup)}`, { 'Referer': markup, 'User-Agent': firefox });
    await eventually(async () => (await server.api('GET', 'links/markup')).clicks, 1);
    await tab.signIn(key);
    for (const [address, place] of [
      ['links', '.links'],
      ['link?code=markup', '.log'],
      ['overview', '.matrix'],
      ['campaigns', '.matrix'],
    ]) {
      await tab.go(address);
      await tab.sees(markup, tab.page.locator(place));
      assert.equal(await tab.page.locator('u').count(), 0);
    }
  },
};
