// The server of Stack::Receiver. For each path, POST is a webhook's request, PUT sets the answer, and GET reports.
import { createServer } from 'node:http';
import { json, text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { Webhook } from 'standardwebhooks';

const paths = new Map();

function stateOf(path) {
  if (!paths.has(path)) {
    paths.set(path, { answer: {}, requests: [], ids: new Set(), open: 0, sums: { messages: 0, clicks: 0, most_at_once: 0 } });
  }
  return paths.get(path);
}

function isSigned(secret, body, headers) {
  try {
    new Webhook(secret).verify(body, headers);
    return true;
  } catch {
    return false;
  }
}

function count({ ids, sums }, id, message) {
  if (!ids.has(id)) {
    ids.add(id);
    sums.messages += 1;
    sums.clicks += (message.data.links ?? []).reduce((sum, link) => sum + link.clicks, 0);
  }
}

function writeForEver(response) {
  const write = () => response.write('x'.repeat(65536), (error) => error || write());
  write();
}

async function receive(state, request, response) {
  const body = await text(request);
  const answer = body.includes(state.answer.only ?? '') ? state.answer : {};
  const status = answer.hang ? null : (answer.status ?? 204);
  const id = request.headers['webhook-id'];
  const message = JSON.parse(body);
  if (!answer.tally) {
    state.requests.push({ id, body, message, status, is_signed: isSigned(state.secret, body, request.headers), time: Date.now() / 1000 });
  }
  if (answer.hang) {
    return;
  }
  state.sums.most_at_once = Math.max(state.sums.most_at_once, ++state.open);
  if (answer.delay) {
    await sleep(answer.delay * 1000);
  }
  state.open -= 1;
  if (status < 300) {
    count(state, id, message);
  }
  response.writeHead(status, answer.headers);
  if (answer.endless) {
    writeForEver(response);
  } else {
    response.end();
  }
}

async function serve(request, response) {
  const [path, query] = request.url.split('?');
  const state = stateOf(path);
  if (request.method === 'POST') {
    return receive(state, request, response);
  }
  if (request.method === 'PUT') {
    state.answer = await json(request);
    state.secret = state.answer.secret ?? state.secret;
  }
  response.setHeader('content-type', 'application/json');
  return response.end(JSON.stringify(query ? state.sums : { requests: state.requests }));
}

createServer((request, response) => serve(request, response).catch(() => response.destroy())).listen(Number(process.argv[2]), '127.0.0.1');
