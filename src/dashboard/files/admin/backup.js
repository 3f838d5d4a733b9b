// Downloading a backup of the whole store, for admins.
import { send } from '../lib/api.js';
import { fill, h, saveFile } from '../lib/dom.js';
import { formatBytes } from '../lib/format.js';
import { t } from '../lib/language.js';
import { card, pageHeading, submitButton } from '../parts/controls.js';
import { form } from '../parts/form.js';

/**
 * A backup that fails on the server breaks its reply off, so only a whole one is returned.
 * @param {(bytes: number) => void} onprogress
 */
async function fetchBackup(onprogress) {
  const { body } = await send('POST', 'backup');
  let bytes = 0;
  const counting = new TransformStream({
    transform(chunk, output) {
      onprogress((bytes += chunk.length));
      output.enqueue(chunk);
    },
  });
  return new Response(body?.pipeThrough(counting)).blob().catch(() => {
    throw new Error(t('The download broke off, and nothing was saved. Try again, or use shortlinkctl backup.'));
  });
}

export function backupPage() {
  const progress = h('span', { class: 'soft' });
  const outcome = h('p', { role: 'status' });
  async function download() {
    fill(outcome);
    const backup = await fetchBackup((bytes) => fill(progress, formatBytes(bytes))).finally(() => fill(progress));
    const name = `shortlink-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.backup`;
    saveFile(backup, name);
    fill(outcome, t('Downloaded {name} ({size}).', { name, size: formatBytes(backup.size) }));
  }
  return [
    pageHeading(t('Backup')),
    card(
      t('Take a backup'),
      form(
        download,
        h('p', {}, t('It holds the links of all domains, with statistics, history, accounts, blocks and webhooks.')),
        h('p', { class: 'notice' }, t('The file holds secrets and is not encrypted. Keep it safe.')),
        h('div', { class: 'actions' }, submitButton(t('Download a backup')), progress),
      ),
      outcome,
    ),
    card(
      t('Restore a backup'),
      h('p', {}, t('Start a node on an empty store, and run this command.')),
      h('code', {}, 'shortlinkctl restore FILE'),
    ),
  ];
}
