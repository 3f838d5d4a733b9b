import assert from 'node:assert/strict';
import { chartOf, seesBars, seesFigures } from '../readings.js';
import { Tab } from '../tab.js';

const christmas = 'link?code=zoned&period=custom&from=2025-12-24&to=2025-12-27';

/** Runs a flow in a browser whose own zone is another. */
const inZone = (timezoneId, flow) => async (first, server) => {
  const tab = await Tab.open(first.page.context().browser(), server, { timezoneId });
  try {
    await flow(tab, server);
  } finally {
    first.faults.push(...tab.faults);
    await tab.page.context().close();
  }
};

export default {
  async 'days are those of the reader’s zone, or of another that is chosen and remembered'(tab, server) {
    await tab.signIn(server.adminKey, christmas);
    await seesBars(tab, ['Dec 26: 48']);
    await tab.sees('By day, in Asia/Shanghai');
    await tab.fill({ 'Time zone': 'UTC' });
    await seesBars(tab, ['Dec 25: 16', 'Dec 26: 32']);
    await tab.fill({ 'Time zone': 'Asia/Kolkata' });
    await tab.sees('By day, in Asia/Kolkata');
    await tab.go('overview?period=custom&from=2025-12-25&to=2025-12-25');
    await seesBars(tab, ['11:00 PM: 16']);
  },

  async 'today and yesterday turn at the reader’s midnight'(tab, server) {
    await tab.page.clock.setFixedTime('2025-12-26T16:30:00Z');
    await tab.signIn(server.adminKey, 'link?code=zoned');
    await tab.click('Yesterday');
    await seesBars(tab, ['2:00 AM: 16', '2:00 PM: 32']);
    await tab.click('Today');
    await seesFigures(tab, ['0', '0', '0', '48']);
    await tab.fill({ 'Time zone': 'UTC' });
    await seesBars(tab, ['6:00 AM: 32']);
  },

  'in Los Angeles the day is another, and one has 25 hours': inZone('America/Los_Angeles', async (tab, server) => {
    await tab.signIn(server.adminKey, christmas);
    await seesBars(tab, ['Dec 25: 48']);
    await tab.go('link?code=autumn&period=custom&from=2025-11-01&to=2025-11-03');
    await seesBars(tab, ['Nov 1: 1', 'Nov 2: 4', 'Nov 3: 1']);
    await tab.fill({ 'First day': '2025-11-02', 'Last day': '2025-11-02' });
    await seesBars(tab, ['12:00 AM: 1', '1:00 AM: 1', '1:00 AM: 1', '11:00 PM: 1']);
    assert.equal((await chartOf(tab)).counts.length, 25);
  }),

  async 'an unusable date takes the figures away, and says what is wrong'(tab, server) {
    await tab.signIn(server.adminKey, christmas);
    for (const [day, complaint] of [
      ['', 'real dates'],
      ['0202-12-24', 'real dates'],
      ['2025-12-28', 'The last day is before the first.'],
    ]) {
      await seesFigures(tab, ['48', '1', '0', '48']);
      await tab.fill({ 'First day': day });
      await tab.sees(complaint);
      await seesFigures(tab, []);
      await tab.fill({ 'First day': '2025-12-24' });
    }
    await tab.go('overview?period=custom&from=2025-02-30&to=2025-12-27');
    await tab.sees('real dates');
  },

  async 'a click log that is off is said to be'(tab, server) {
    await tab.signIn(server.adminKey, christmas);
    await tab.sees('The click log is off', tab.region('Latest clicks'));
  },
};
