import assert from 'node:assert/strict';

export default {
  async 'an import lists the rows that it refused, and an export holds the rest'(tab, server) {
    await tab.signIn(await server.addUser('kim'), 'transfer');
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
};
