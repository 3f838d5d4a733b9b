// The nginx under test, as seen without the browser: for setting things up, and for checking what the page did.
import assert from 'node:assert/strict';
import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

export const patience = Number(process.env.SHORTLINK_PATIENCE ?? 60) * 1000;

/** Repeats `read` until it gives what is wanted. */
export async function eventually(read, wanted) {
  for (const deadline = Date.now() + patience; ; await sleep(50)) {
    try {
      return assert.deepEqual(await read(), wanted);
    } catch (error) {
      if (Date.now() > deadline) {
        throw error;
      }
    }
  }
}

export class Server {
  constructor(url, adminKey, scratch) {
    this.url = url;
    this.adminKey = adminKey;
    this.scratch = scratch;
  }

  /** Has the test file that started the servers do something to them, and waits until it is done. */
  order(name) {
    const file = join(this.scratch, name);
    writeFileSync(file, '');
    return eventually(() => existsSync(file), false);
  }

  async api(method, route, body, key = this.adminKey) {
    const headers = { Authorization: `Bearer ${key}`, 'Content-Type': 'application/json' };
    const response = await fetch(`${this.url}api/v1/${route}`, { method, headers, body: JSON.stringify(body) });
    const text = await response.text();
    assert(response.ok, `${method} ${route}: ${text}`);
    return text && JSON.parse(text);
  }

  /** Returns a key of the new user, who gives a flow links of its own. */
  async addUser(name, fields = {}) {
    await this.api('POST', 'users', { name, ...fields });
    return (await this.api('POST', `users/${name}/keys`, {})).key;
  }

  async addLinks(key, links) {
    const { results } = await this.api('POST', 'batch', { links }, key);
    assert.deepEqual(
      results.filter((result) => result.error),
      [],
    );
  }

  /** Returns the status, and the destination if there is one. */
  async visit(path, headers = {}) {
    const response = await fetch(this.url + path, { redirect: 'manual', headers });
    await response.text();
    return `${response.status} ${response.headers.get('location') ?? ''}`.trim();
  }
}
