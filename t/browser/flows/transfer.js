import assert from 'node:assert/strict';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { seesFigures } from '../readings.js';
import { eventually } from '../server.js';

export default {
  async 'an import lists the rows that it refused, and an export holds the rest'(tab, server) {
    await tab.signIn(await server.addUser('importer'), 'transfer');
    await tab.upload(
      'links.csv',
      'code,url\nmoved1,https://example.com/1\nmoved2,javascript:1\nmoved3,https://example.com/3\n',
    );
    await tab.fill({ 'Only try it, and store nothing': true });
    await tab.click('Import');
    await tab.sees('This was a trial');
    assert.equal(await server.visit('moved1'), '404');

    await tab.fill({ 'Only try it, and store nothing': false });
    await tab.click('Import');
    await tab.page.getByText('This was a trial').waitFor({ state: 'detached' });
    await tab.seesAll(tab.page.locator('.figures dd'), ['2', '0', '0', '1']);
    assert.match(await tab.region('Refused rows').locator('tbody').innerText(), /^\s*3\s.*javascript/s);
    assert.equal(await server.visit('moved3'), '302 https://example.com/3');

    // One link a call, so that the file has to be joined from parts.
    await tab.page.route('**/v1/export?*', (route) =>
      route.continue({
        url: route
          .request()
          .url()
          .replace(/limit=\d+/, 'limit=1'),
      }),
    );
    await tab.fill({ Format: 'excel' }, tab.region('Export'));
    const file = await tab.download('Export');
    assert.match(file.name, /^links-[\d-]+\.csv$/);
    assert.match(file.bytes.toString(), /^\uFEFF[^\n]*url[^\n]*\nmoved3[^\n]*\nmoved1[^\n]*\n$/);
  },

  async 'a file that was saved again has to be chosen again, and outlasts a change of language'(tab, server) {
    const path = join(server.scratch, 'saved.csv');
    writeFileSync(path, 'code,url\nresaved,https://example.com/old\n');
    utimesSync(path, 1_700_000_000, 1_700_000_000);
    await tab.signIn(await server.addUser('saver'), 'transfer');
    await tab.field('File').setInputFiles(path);
    await tab.fill({ 'Only try it, and store nothing': true });
    await tab.click('Import');
    await tab.sees('This was a trial');

    writeFileSync(path, 'code,url\nresaved,https://example.com/new\nunsafe,javascript:1\n');
    await tab.fill({ 'Only try it, and store nothing': false });
    await tab.click('Import');
    await tab.sees('saved.csv has been changed or moved since you chose it.');
    await tab.field('File').setInputFiles(path);
    await tab.fill({ Language: 'zh-Hans' });
    await tab.click('导入');
    await tab.sees('不能使用 javascript', tab.region('被拒绝的行'));
    assert.equal(await server.visit('resaved'), '302 https://example.com/new');
  },

  async 'an import’s report and a trial’s settings outlast a look at another page'(tab, server) {
    await tab.signIn(await server.addUser('wanderer'), 'transfer');
    const held = [];
    await tab.page.route('**/v1/import?*', (route) => held.push(route));
    await tab.upload('links.csv', 'url\nhttps://example.com/1\njavascript:1\n');
    await tab.fill({ 'Only try it, and store nothing': true });
    await tab.click('Import');
    await eventually(() => held.length, 1);
    async function leaveAndReturn() {
      await tab.go('links');
      await tab.sees('No links yet');
      await tab.go('transfer');
    }
    await leaveAndReturn();
    await tab.sees('Importing…');
    await held[0].continue();
    await seesFigures(tab, ['1', '0', '0', '1']);
    await leaveAndReturn();
    await seesFigures(tab, ['1', '0', '0', '1']);
    assert(await tab.field('Only try it, and store nothing').isChecked());
  },

  async 'an export of nothing says so, and saves no file'(tab, server) {
    await tab.signIn(await server.addUser('exporter'), 'transfer');
    tab.page.on('download', () => tab.faults.push('a file was saved'));
    await tab.click('Export');
    await tab.sees('There are no links yet, so no file was saved.');
    await tab.fill({ Format: 'jsonl', Tag: 'unused' }, tab.region('Export'));
    await tab.click('Export');
    await tab.sees('No link matches, so no file was saved.');
  },
};
