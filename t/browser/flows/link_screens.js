import assert from 'node:assert/strict';
import { inspect } from '../inspect.js';
import { eventually, Server } from '../server.js';

const url = 'https://example.com/';
const row = (tab, code) => tab.page.locator(`.links li[data-key="${code}"]`);
const lists = (tab, ...codes) =>
  eventually(() => tab.page.locator('.links li').evaluateAll((rows) => rows.map(({ dataset }) => dataset.key)), codes);

export default {
  async 'UTM fields, the preview card and confirm reach the link'(tab, server) {
    await tab.signIn(await server.addUser('marketer'));
    await tab.region('New link').getByText('Options').click();
    await tab.fill({
      'Long URL': `${url}?a=%2f&utm_medium=mail`,
      'Custom code': 'tagged',
      'UTM source': 'spring sale',
      'Card title': 'Sale',
      'Card image URL': `${url}sale.png`,
      'Ask for a press first, so that mail scanners count nothing': true,
    });
    assert.equal(await tab.field('UTM medium').inputValue(), 'mail');
    await tab.click('Shorten');
    await tab.sees('Asks first', row(tab, 'tagged'));
    await tab.click('Edit');
    await tab.fill({ 'UTM medium': '', 'Card description': 'Half price' }, tab.dialog);
    await tab.click('Save');
    await tab.seesAll(tab.page.locator('.links .destination'), [`${url}?a=%2f&utm_source=spring%20sale`]);
    await tab.go('link?code=tagged');
    await tab.seesAll(tab.page.locator('.preview'), [`Sale Half price ${url}sale.png`]);
  },

  async 'links are sorted, and found by a pasted short link or a tag in any case'(tab, server) {
    await server.addUser('sorter');
    await server.addLinks(server.adminKey, [
      { code: 'so-a', url, owner: 'sorter', tags: ['Sale'] },
      { code: 'so-b', url, owner: 'sorter', tags: ['salesforce'], clicks: 9 },
      { code: 'so-c', url: `${url}?next=${server.url}so-a/?from=mail`, owner: 'sorter', tags: ['sale'], clicks: 3 },
    ]);
    await tab.signIn(server.adminKey, 'links?owner=sorter');
    await tab.fill({ Sort: 'oldest' });
    await lists(tab, 'so-a', 'so-b', 'so-c');
    await tab.fill({ Sort: 'clicks' });
    await lists(tab, 'so-b', 'so-c', 'so-a');
    await tab.fill({ Sort: '', Tag: '#SALE' });
    await lists(tab, 'so-c', 'so-a');
    await tab.fill({ 'Search links': 'next' });
    await lists(tab, 'so-c');
    await tab.fill({ 'Tag': '', 'Search links': `${server.url}so-a/?from=mail` });
    await lists(tab, 'so-a', 'so-c');
  },

  async 'the way back from a link keeps the filter and the page, and so does a selection'(tab, server) {
    const key = await server.addUser('returner');
    const links = Array.from({ length: 27 }, (_, number) => ({ code: `back${number}`, url, campaign: 'back' }));
    await server.addLinks(key, [{ code: 'elsewhere', url }, ...links]);
    // The page may look again just as its link goes.
    tab.allowRefusals(404);
    await tab.signIn(key, 'links?campaign=back');
    await row(tab, 'back26').getByRole('checkbox').check();
    await tab.click('Next');
    await lists(tab, 'back1', 'back0');
    await tab.fill({ 'Select this page': true });
    await tab.sees('3 selected');
    await row(tab, 'back1').locator('.name > a').click();
    await tab.page.locator('a.back').click();
    await lists(tab, 'back1', 'back0');
    await row(tab, 'back1').locator('.name > a').click();
    await tab.click('Delete', tab.page.locator('.heading'));
    await tab.click('Delete', tab.dialog);
    await lists(tab, 'back0');
  },

  async 'a selection is edited, handed over, disabled and deleted, and what is refused is named'(tab, server) {
    const key = await server.addUser('batcher');
    await server.api('POST', 'teams', { name: 'batchers' });
    await server.api('PUT', 'teams/batchers/members/batcher', { role: 'editor' });
    await server.addLinks(
      key,
      ['ba-a', 'ba-b', 'ba-c'].map((code) => ({ code, url, tags: ['old'] })),
    );
    await server.api('PATCH', 'links/ba-c', { enabled: false });
    await tab.signIn(key);
    const bar = tab.region('Selection');
    await lists(tab, 'ba-c', 'ba-b', 'ba-a');
    await tab.fill({ 'Select this page': true });
    await inspect(tab, 'links-selection');
    await tab.click('Enable', bar);
    await tab.sees('2 done, 1 refused');
    await tab.sees('An admin took this link down', tab.dialog.getByRole('row', { name: 'ba-c' }));
    await tab.click('Done');
    await tab.click('Delete', bar);
    await tab.click('Delete', tab.dialog);
    await lists(tab, 'ba-b', 'ba-a');

    await tab.fill({ 'Select this page': true });
    await tab.click('Edit', bar);
    await tab.fill({ 'Add tags': 'new', 'Remove tags': '#OLD', 'Owner': 'batchers' }, tab.dialog);
    await tab.click('Save');
    await tab.seesAll(tab.page.locator('.links .chip'), ['@batchers', '#new', '@batchers', '#new']);
    await row(tab, 'ba-a').getByRole('checkbox').check();
    await tab.click('Disable', bar);
    await tab.sees('Disabled', row(tab, 'ba-a'));
    assert.deepEqual([await server.visit('ba-a'), await server.visit('ba-b')], ['410', `302 ${url}`]);

    await tab.click('Edit', row(tab, 'ba-b'));
    await tab.fill({ Owner: 'batcher' }, tab.dialog);
    await tab.click('Save');
    await tab.seesAll(row(tab, 'ba-b').locator('.chip'), ['#new']);
  },

  async 'history shows a change and undoes it, and a link is renamed'(tab, server) {
    const key = await server.addUser('historian');
    await server.addLinks(key, [{ code: 'sprnig', url: `${url}old` }]);
    await server.api('PATCH', 'links/sprnig', { url: `${url}new`, tags: ['x'] });
    await tab.signIn(key, 'link?code=sprnig');
    const history = tab.region('History');
    await tab.sees(`${url}old → ${url}new`, history);
    await tab.click('Undo', history);
    await tab.sees(`${url}new → ${url}old`, tab.dialog);
    await tab.click('Undo', tab.dialog);
    await tab.seesAll(history.locator('strong'), ['Link changed', 'Link changed', 'Link created']);
    assert.equal(await server.visit('sprnig'), `302 ${url}old`);

    // The page may look again just as its link goes.
    tab.allowRefusals(404);
    await tab.click('Rename');
    await tab.fill({ 'New code': 'renamed' });
    await tab.click('Rename', tab.dialog);
    await tab.sees('sprnig → renamed', history);
    await inspect(tab, 'link-history');
    assert.deepEqual([await server.visit('sprnig'), await server.visit('renamed')], ['410', `302 ${url}old`]);
  },

  async 'a deleted link is listed, and is undeleted or erased'(tab, server) {
    const key = await server.addUser('regretter');
    await server.addLinks(
      key,
      ['del-a', 'del-b'].map((code) => ({ code, url })),
    );
    await server.api('POST', 'batch/delete', { codes: ['del-a', 'del-b'] }, key);
    await tab.signIn(key);
    await tab.click('Deleted links');
    await tab.click('Erase', row(tab, 'del-b'));
    await tab.click('Erase', tab.dialog);
    await lists(tab, 'del-a');
    await inspect(tab, 'links-deleted');
    tab.allowRefusals(404);
    await row(tab, 'del-a').locator('.name > a').click();
    await tab.sees('Link deleted', tab.region('History'));
    await tab.click('Undelete');
    await tab.sees('Clicks in all');
    assert.deepEqual([await server.visit('del-a'), await server.visit('del-b')], [`302 ${url}`, '410']);
  },

  async 'a prefix link is made and explained'(tab, server) {
    const site = new Server(`${server.url}paths/`, server.adminKey);
    tab.server = site;
    await tab.signIn(site.adminKey);
    await tab.region('New link').getByText('Options').click();
    await tab.fill({ 'Long URL': `${url}posts/*`, 'Custom code': 'blog/*', 'Match a path in any case': true });
    await tab.click('Shorten');
    await tab.sees('Prefix', row(tab, 'blog/*'));
    assert.equal(await site.visit('BLOG/a/b'), `302 ${url}posts/a/b`);
    await row(tab, 'blog/*').locator('.name > a').click();
    await tab.sees(/every address under \S+\/paths\/blog\/ .* The rest of the path/);
  },
};
