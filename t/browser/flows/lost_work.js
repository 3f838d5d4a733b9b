import assert from 'node:assert/strict';
import { eventually } from '../server.js';

const url = 'https://example.com/';
const holds = (tab, label, value, within) => eventually(() => tab.field(label, within).inputValue(), value);

/** Resolves to the next request with this method, which waits until the flow lets it go. */
const hold = (tab, method) =>
  new Promise((resolve) => {
    let isTaken = false;
    tab.page.route('**/v1/links**', (route) => {
      if (isTaken || route.request().method() !== method) {
        return route.fallback();
      }
      isTaken = true;
      return resolve(route);
    });
  });

export default {
  async 'an edit starts from the link as it is now, and does not undo one that crosses it'(tab, server) {
    const key = await server.addUser('crosser');
    const rule = (device) => ({ if: { device }, url: url + device });
    await server.addLinks(key, [{ code: 'crossed', url, viewers: ['crosser', 'admin'], tags: ['a', 'b'] }]);
    await tab.signIn(key);
    await tab.button('Edit').waitFor();
    await server.api('PATCH', 'links/crossed', { tags: ['a'] });
    await tab.click('Edit');
    await holds(tab, 'Tags', 'a', tab.dialog);

    await server.addUser('crosser2');
    await tab.click('Add a rule', tab.dialog);
    const mine = { 'Only for these users': 'crosser, admin, crosser2', 'Title': 'Mine', 'Device': 'ios' };
    await tab.fill({ ...mine, 'Send to': `${url}ios` }, tab.dialog);
    const theirs = { viewers: ['crosser'], title: 'Theirs', tags: ['c'], rules: [rule('android')] };
    await server.api('PATCH', 'links/crossed', theirs);
    tab.expectRefusal(412);
    await tab.click('Save');
    await tab.sees('Not saved: someone has changed this link');
    await tab.sees('Someone else has changed this to “Theirs”');
    assert.equal((await server.api('GET', 'links/crossed')).title, 'Theirs');
    await tab.click('Save');
    await tab.dialog.waitFor({ state: 'detached' });
    const link = await server.api('GET', 'links/crossed');
    assert.deepEqual(link, {
      ...link,
      title: 'Mine',
      viewers: ['crosser', 'crosser2'],
      tags: ['c'],
      rules: [rule('ios'), rule('android')],
    });
  },

  async 'typed input outlasts Escape, Back, a tag, a language and a reload, but not Cancel'(tab, server) {
    const key = await server.addUser('typist');
    await server.addLinks(key, [{ code: 'typed', url, tags: ['kept'] }]);
    await tab.signIn(key);
    const box = tab.page.locator('.shortener');
    await box.getByText('Options').click();
    await tab.click('Add a rule');
    await tab.fill({ 'Long URL': `${url}draft`, 'Title': 'Draft', 'Send to': `${url}rule` }, box);
    await tab.page.getByRole('link', { name: '#kept' }).click();
    await holds(tab, 'Tag', 'kept');
    await tab.page.reload();
    await tab.fill({ Language: 'zh-Hans' }, tab.page.locator('.sidebar'));
    await holds(tab, '长网址', `${url}draft`);
    await tab.fill({ 语言: 'en' }, tab.page.locator('.sidebar'));
    await holds(tab, 'Title', 'Draft');
    await holds(tab, 'Send to', `${url}rule`);

    await tab.click('Edit');
    await tab.fill({ Title: 'Unsaved', Password: 'never stored' }, tab.dialog);
    for (const leave of [() => tab.page.keyboard.press('Escape'), () => tab.page.goBack()]) {
      await leave();
      await tab.dialog.waitFor({ state: 'detached' });
      await tab.click('Edit');
      await holds(tab, 'Title', 'Unsaved', tab.dialog);
      await holds(tab, 'Password', 'never stored', tab.dialog);
    }
    assert.doesNotMatch(await tab.page.evaluate(() => JSON.stringify({ ...sessionStorage })), /never stored/);
    await tab.click('Cancel');
    await tab.click('Edit');
    await holds(tab, 'Title', '', tab.dialog);
  },

  async 'an edit goes on after the sign-in has ended, and no other user gets a draft'(tab, server) {
    const key = await server.addUser('lapsed');
    await server.addLinks(key, [{ code: 'lapsing', url }]);
    await tab.signIn(key);
    await tab.fill({ 'Long URL': `${url}private` });
    await tab.click('Edit');
    await tab.fill({ Title: 'Survives' }, tab.dialog);

    tab.allowRefusals(401);
    async function lapseAndSignIn(makeKey) {
      const { keys } = await server.api('GET', 'users/lapsed/keys');
      await server.api('DELETE', `users/lapsed/keys/${keys[0].id}`);
      await tab.comeBack();
      await tab.sees('Your sign-in has ended');
      await tab.click('With a key');
      await tab.fill({ 'API key': await makeKey() });
      await tab.click('Sign in');
    }
    await lapseAndSignIn(async () => (await server.api('POST', 'users/lapsed/keys', {})).key);
    await tab.click('Save', tab.dialog);
    await tab.sees('Survives', tab.page.locator('.links'));
    await holds(tab, 'Long URL', `${url}private`);
    await lapseAndSignIn(() => server.addUser('successor'));
    await holds(tab, 'Long URL', '');
  },

  async 'a save that fails after its dialog has closed says so'(tab, server) {
    const key = await server.addUser('hasty');
    await server.addLinks(key, [{ code: 'hasty', url }]);
    await tab.signIn(key);
    await tab.click('Edit');
    await tab.fill({ Destination: 'javascript:1' }, tab.dialog);
    const held = hold(tab, 'PATCH');
    await tab.click('Save');
    await tab.page.keyboard.press('Escape');
    tab.expectRefusal(400);
    await (await held).continue();
    await tab.wasTold('This was not saved. Invalid URL: “Destination”');
    await tab.click('Edit');
    await holds(tab, 'Destination', 'javascript:1', tab.dialog);
  },

  async 'a URL that is pasted while another is pending stays'(tab, server) {
    await tab.signIn(await server.addUser('paster'));
    const held = hold(tab, 'POST');
    await tab.fill({ 'Long URL': `${url}first` });
    await tab.page.keyboard.press('Enter');
    const route = await held;
    await tab.page.keyboard.insertText(`${url}second`);
    await route.continue();
    await tab.sees('Your short link is ready');
    await tab.page.keyboard.press('Enter');
    await tab.seesAll(tab.page.locator('.links .destination'), [`${url}second`, `${url}first`]);
  },

  async 'after a lost reply, one’s own alias is not taken'(tab, server) {
    await tab.signIn(await server.addUser('unanswered'));
    await tab.region('New link').getByText('Options').click();
    await tab.fill({ 'Long URL': url, 'Custom code': 'lost-reply', 'Click limit': '3' });
    const held = hold(tab, 'POST');
    await tab.click('Shorten');
    const route = await held;
    await route.fetch();
    tab.expectRefusal('ERR_FAILED');
    await route.abort();
    await tab.sees('The server cannot be reached');
    await tab.page.reload();
    await tab.click('Shorten');
    await tab.sees('lost-reply', tab.page.locator('.created'));
  },

  async 'a refresh takes away neither a press nor the place that a dialog goes back to'(tab, server) {
    const key = await server.addUser('presser');
    await server.addLinks(key, [{ code: 'pressed', url }]);
    await tab.signIn(key);
    await tab.button('Edit').hover();
    await tab.page.mouse.down();
    await server.api('PATCH', 'links/pressed', { title: 'Meanwhile' });
    // The page's timer starts a refresh only once it has dealt with the last.
    const nextRefresh = () => tab.page.waitForRequest('**/v1/links?*');
    await Promise.all([nextRefresh(), tab.comeBack()]);
    await nextRefresh();
    await tab.page.mouse.up();
    await tab.dialog.waitFor();

    await tab.comeBack();
    await tab.sees('Meanwhile', tab.page.locator('.links'));
    await tab.page.keyboard.press('Escape');
    await eventually(() => tab.page.evaluate(() => document.activeElement.ariaLabel), 'Edit');
  },

  async 'what is typed into a dialog outlasts a change of language'(tab, server) {
    await tab.signIn(await server.addUser('bilingual'), 'account');
    await tab.click('Add a key');
    await tab.fill({ Label: 'till' });
    await tab.page.keyboard.press('Escape');
    await tab.fill({ Language: 'zh-Hans' });
    await tab.page.locator('main button.primary').click();
    assert.equal(await tab.dialog.locator('[name=label]').inputValue(), 'till');
  },

  async 'the second click of a double click does not undo Disable'(tab, server) {
    const key = await server.addUser('doubler');
    await server.addLinks(key, [{ code: 'doubled', url }]);
    await tab.signIn(key);
    const sent = [];
    tab.page.on('request', (request) => request.method() === 'PATCH' && sent.push(request.postDataJSON()));
    await tab.click('Disable');
    await tab.button('Enable').hover();
    await tab.page.mouse.down({ clickCount: 2 });
    await tab.page.mouse.up({ clickCount: 2 });
    await tab.click('Edit');
    await tab.dialog.waitFor();
    assert.deepEqual(sent, [{ enabled: false }]);
  },
};
