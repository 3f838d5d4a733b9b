// Every phrase of the dashboard, in Simplified Chinese.
import accounts from '../chinese/accounts.js';
import errors from '../chinese/errors.js';
import links from '../chinese/links.js';
import nodes from '../chinese/nodes.js';
import shared from '../chinese/shared.js';
import stats from '../chinese/stats.js';
import teams from '../chinese/teams.js';
import transfer from '../chinese/transfer.js';
import webhooks from '../chinese/webhooks.js';

export const chinese = {
  ...accounts,
  ...errors,
  ...links,
  ...nodes,
  ...shared,
  ...stats,
  ...teams,
  ...transfer,
  ...webhooks,
};
