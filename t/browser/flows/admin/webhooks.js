import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';

export default {
  async 'a webhook shows its secret once, then its failures and deliveries'(tab, server) {
    let status = 410;
    const receiver = createServer((request, response) => response.writeHead(status).end()).listen(0, '127.0.0.1');
    await once(receiver, 'listening');
    const host = `127.0.0.1:${receiver.address().port}`;
    try {
      await tab.signIn(server.adminKey, 'webhooks');
      await tab.click('Add a webhook');
      await tab.fill({ 'Receiver’s URL': `http://crm:hush@${host}/`, 'Link clicked': false });
      await tab.click('Add');
      await tab.sees(/^whsec_/);
      await tab.click('Done');
      await server.addLinks(server.adminKey, [{ url: 'https://example.com/hooked' }]);
      await tab.page.getByRole('link', { name: `http://crm:•••@${host}/` }).click();
      await tab.sees('HTTP 410', tab.region('Latest failures'));
      await tab.sees('Paused');

      status = 204;
      await tab.click('Retry now');
      await tab.sees('HTTP 204', tab.region('Latest deliveries'));
      await tab.click('Edit');
      await tab.fill({ 'Link changed': false, 'Link undeleted': false });
      await tab.click('Save');
      await tab.seesAll(tab.page.locator('.badges .badge'), ['Link created', 'Link deleted']);
      tab.allowRefusals(404);
      await tab.click('Delete');
      await tab.click('Delete', tab.dialog);
      await tab.sees('No webhooks yet');
      await tab.go('events');
      await tab.sees(/Webhook deleted.*Webhook \d+.*Link created, Link deleted/);
    } finally {
      receiver.closeAllConnections();
      receiver.close();
    }
  },

  async 'an admin downloads a backup, up to its last block'(tab, server) {
    await tab.signIn(server.adminKey, 'backup');
    const { name, bytes } = await tab.download('Download a backup');
    await tab.sees(`Downloaded ${name}`);
    let [at, kinds] = [bytes.indexOf('\n') + 1, ''];
    for (; at < bytes.length; at += 37 + bytes.readUInt32LE(at + 1)) {
      kinds += String.fromCharCode(bytes[at]);
    }
    assert.match(kinds, /^HR+E$/);
    assert.equal(at, bytes.length);
  },
};
