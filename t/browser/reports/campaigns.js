import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually } from '../server.js';

const july = 'period=custom&from=2025-07-09&to=2025-07-22';

const linesOf = (file) => file.bytes.toString().trimEnd().split('\r\n');

/** Whether the cell is what is seen at its middle, and not scrolled away or covered. */
const isInView = (cell) =>
  cell.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
  });

export default {
  async 'with over 1,000 cells, campaigns have true totals, are ranked, and a cut is named'(tab, server) {
    await tab.signIn(server.adminKey, `overview?${july}`);
    const card = tab.region('Campaigns by channel');
    const ends = (rows) => card.locator(rows).locator('> :first-child, > :last-child');
    await tab.seesAll(ends('tbody tr:nth-child(-n + 2)'), ['wide', '60', 'c101', '20']);
    await tab.seesAll(ends('tbody tr:last-child, tfoot tr'), ['Other campaigns', '221', 'Total', '2,261']);
    await tab.sees('The top 100 of 112 campaigns are shown. The top 50 of 60 channels are shown.');
    await inspect(tab, 'many-campaigns');

    await card.locator('.matrix').evaluate((box) => {
      box.scrollIntoView({ block: 'center' });
      box.scrollTo(400, 400);
    });
    for (const cell of await ends('thead tr, tbody tr:nth-child(15), tfoot tr').all()) {
      assert(await isInView(cell), `${await cell.innerText()} is out of view`);
    }

    await tab.click('Show more', card);
    await tab.seesAll(ends('tbody tr:last-child'), ['=1;=2', '1']);
    const lines = linesOf(await tab.download('Save as CSV', card));
    assert.deepEqual([lines[0], lines.length], ['\uFEFFcampaign,channel,clicks', 1162]);
    assert(lines.includes(`"'=1;'=2",h1,1`));
  },

  async 'clicks that the server has in no cell are not passed over'(tab, server) {
    await tab.page.route('**/v1/stats?*', (route) =>
      route.continue({ url: route.request().url().replace('campaign_limit=100000', 'campaign_limit=1000') }),
    );
    await tab.signIn(server.adminKey, `overview?${july}`);
    await tab.sees('261 clicks of the rarest are missing from these totals');
  },

  async 'campaigns are compared by the weeks of the reader’s zone, and the CSV has them all'(tab, server) {
    await tab.signIn(server.adminKey, `overview?${july}`);
    await tab.page.getByRole('link', { name: 'Compare by week' }).click();
    const card = tab.region('Campaigns by week');
    await tab.sees('The top 10 of 112 campaigns are shown.', card);
    await inspect(tab, 'campaigns');
    await tab.click('Show more', card);
    await eventually(() => card.locator('tbody tr').count(), 30);
    const lines = linesOf(await tab.download('Save as CSV', card));
    assert.deepEqual(
      [...lines.slice(0, 3), lines.at(-1), lines.length],
      ['\uFEFFcampaign,2025-07-09,2025-07-14,2025-07-21,total', 'wide,0,0,60,60', 'c101,10,10,0,20', `"'=1;'=2",1,0,0,1`, 113],
    );

    await tab.fill({ 'Search campaigns': 'C205, wid' });
    const rows = ['Campaign Jul 9 Jul 14 Jul 21 Total', 'wide – – 60 60', 'c205 10 10 – 20', 'Total 10 10 60 80'];
    await tab.seesAll(card.locator('tr'), rows);
    await tab.page.reload();
    await tab.fill({ 'Time zone': 'America/Los_Angeles' });
    await tab.seesAll(card.locator('tbody tr'), ['wide – 60 – 60', 'c205 10 10 – 20']);
    await tab.fill({ Language: 'zh-Hans' });
    await tab.sees('各活动的每周表现');
    await inspect(tab, 'campaigns-chinese');
  },
};
