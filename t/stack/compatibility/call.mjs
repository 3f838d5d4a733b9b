// Makes calls through a published client, and prints what each gave as a JSON list.
// Usage: node call.mjs yourls|shlink PORT KEY '[["method", argument...], ...]'
import http from 'node:http';
import net from 'node:net';
import process from 'node:process';
import { promisify } from 'node:util';

const [product, port, key, calls] = process.argv.slice(2);

async function yourlsClient() {
  const { default: Yourls } = await import('yourls');
  // The client takes `host:port` for an IPv6 address. So it gets no port, and its connections are led to ours.
  http.globalAgent = new http.Agent();
  http.globalAgent.createConnection = () => net.connect(Number(port), '127.0.0.1');
  const client = new Yourls('http://localhost', key);
  return (method, parameters) => promisify(client[method]).apply(client, parameters);
}

async function shlinkClient() {
  const { ShlinkApiClient } = await import('@shlinkio/shlink-js-sdk');
  const { FetchHttpClient } = await import('@shlinkio/shlink-js-sdk/fetch');
  const client = new ShlinkApiClient(new FetchHttpClient(), { baseUrl: `http://127.0.0.1:${port}`, apiKey: key });
  return (method, parameters) => client[method](...parameters);
}

const call = await (product === 'yourls' ? yourlsClient() : shlinkClient());
const results = [];
for (const [method, ...parameters] of JSON.parse(calls)) {
  results.push(await call(method, parameters).catch((error) => ({ thrown: error instanceof Error ? error.message : error })));
}
process.stdout.write(JSON.stringify(results));
