import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { seesFigures } from '../readings.js';
import { eventually } from '../server.js';

const recipients = 'phone,name,coupon\n+1 555 0100,<u>One</u>,A1\n+1 555 0101,Two,\n007,"读者, Three",A 3\n';

function upload(tab, card, name, text) {
  return tab.field('File', tab.region(card)).setInputFiles({ name, mimeType: 'text/csv', buffer: Buffer.from(text) });
}

export default {
  async 'a sheet gets a link for each row, the same ones again, and then tells who clicked'(tab, server) {
    const key = await server.addUser('sheeter');
    await server.api('POST', 'teams', { name: 'senders' });
    await server.api('PUT', 'teams/senders/members/sheeter', { role: 'editor' });
    await tab.signIn(key, 'sheets');
    await upload(tab, 'A link for each row', 'people.csv', recipients);
    await tab.sees('Rows: 3. Columns: phone, name, coupon.');
    tab.expectRefusal(400);
    await tab.click('Make the links');
    await tab.sees('No column of URLs was found.');
    await tab.page.getByText('Options', { exact: true }).click();
    await tab.fill({
      'Destination': 'https://example.com/?c={coupon}',
      'Tell recipients apart by': 'phone',
      'Campaign': 'by-sheet',
      'UTM source': 'sms',
      'Tags': 'a，b',
      'Owner': 'senders',
    });
    await tab.click('Make the links');
    await seesFigures(tab, ['3', '2', '0', '1']);
    await tab.seesAll(tab.region('Refused rows').locator('tbody tr'), ['3 Invalid request: “coupon” is needed.']);
    await inspect(tab, 'sheet-links');
    const first = await tab.download('Save the sheet');
    assert.equal(first.name, 'people-links.csv');
    const [, code] = first.bytes.toString().match(/^007,"读者, Three",A 3,http:.*\/(\w+),$/m);
    assert.equal(await server.visit(code), '302 https://example.com/?c=A%203&utm_source=sms');
    const { owner, tags } = await server.api('GET', `links/${code}`);
    assert.deepEqual([owner, tags], ['senders', ['a', 'b']]);

    await tab.go('overview');
    await tab.sees('Links in all');
    await tab.go('sheets');
    await tab.click('Make the links');
    await seesFigures(tab, ['3', '0', '2', '1']);
    assert.deepEqual(await tab.download('Save the sheet'), first);

    await eventually(async () => (await server.api('GET', `links/${code}`)).clicks, 1);
    await tab.click('Who clicked');
    await upload(tab, 'Clicks for each row', first.name, first.bytes);
    await tab.click('Count the clicks');
    await seesFigures(tab, ['3', '1', '1', '1']);
    await tab.seesAll(tab.region('Clicked').locator('td:nth-child(-n + 5)'), ['4', '007', '读者, Three', 'A 3', '1']);
    await tab.seesAll(tab.region('Did not click').locator('tbody tr'), ['2 +1 555 0100 <u>One</u> A1']);
    const clicked = await tab.download('Save the sheet');
    assert.equal(clicked.name, 'people-clicks.csv');
    assert.match(clicked.bytes.toString(), /^007,.*,,1,\d{4}-/m);
    await tab.fill({ Language: 'zh-Hans' });
    await tab.sees('未点击');
    await inspect(tab, 'sheet-clicks-chinese');
  },

  async 'a sheet in another encoding asks for its name, beside the field'(tab, server) {
    await tab.signIn(await server.addUser('encoder'), 'sheets');
    const card = tab.region('A link for each row');
    tab.expectRefusal(400);
    tab.expectRefusal(400);
    const text = Buffer.from('\xd0\xd5\xc3\xfb,url\nA,https://example.com/\n', 'latin1');
    await upload(tab, 'A link for each row', 'gbk.csv', text);
    await tab.sees('The file is not UTF-8.');
    await tab.click('Make the links');
    await tab.sees('The file is not UTF-8.', card.locator('.field:has([name=encoding])'));
    await tab.fill({ Encoding: 'gb18030' }, card);
    await tab.click('Make the links');
    await seesFigures(tab, ['1', '1', '0', '0']);
    await tab.sees('Columns: 姓名, url.');
  },

  async 'a long sheet shows its progress, can be stopped, and goes on while another page is shown'(tab, server) {
    await tab.signIn(await server.addUser('mailer'), 'sheets');
    const rows = Array.from({ length: 600 }, (_, index) => `https://example.com/${index}`);
    await upload(tab, 'A link for each row', 'long.csv', ['url', ...rows].join('\n'));
    const held = [];
    await tab.page.route('**/v1/sheets/shorten?*offset=500*', (route) => held.push(route));
    const release = async () => {
      await eventually(() => held.length, 1);
      const route = held.pop();
      await Promise.all([route.continue(), route.request().response()]);
    };
    await tab.click('Make the links');
    await tab.sees('500 of 600 rows');
    await tab.click('Stop');
    await tab.sees('Stopped after 500 of 600 rows');
    await release();
    await tab.page.locator('form[aria-busy]').waitFor({ state: 'detached' });

    await tab.click('Make the links');
    await tab.sees('500 of 600 rows');
    await tab.go('overview');
    await tab.sees('Links in all');
    await release();
    await tab.go('sheets');
    await seesFigures(tab, ['600', '0', '600', '0']);
  },
};
