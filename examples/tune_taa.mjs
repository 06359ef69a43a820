#!/usr/bin/env node
// Searches for TAA settings, and keeps them only if they also win on frames that the search never saw.
//
//     TONEWIRE_LINK=$(tonewire url) examples/tune_taa.mjs --size 320x180 --budget 40
import { once } from 'node:events';
import { parseArgs } from 'node:util';
import WebSocket from 'ws';

/** @typedef {{error: number, flicker: number, ghosting: number, sharpness: number}} Quality */

const { values: options } = parseArgs({
  options: {
    size: { type: 'string', default: '320x180' },
    budget: { type: 'string', default: '40' },
    samples: { type: 'string', default: '32' },
  },
});

/** @param {string} message @returns {never} */
function fail(message) {
  console.error(message);
  process.exit(1);
}

const link = new URL(process.env.TONEWIRE_LINK || fail('set TONEWIRE_LINK=$(tonewire url)'));
const token = decodeURIComponent(link.hash.replace('#token=', ''));
const socket = new WebSocket(`${link.origin.replace(/^http/, 'ws')}/rpc`, {
  headers: { authorization: `Bearer ${token}` },
});
socket.on('error', (error) => fail(error.message));
socket.on('close', () => fail('the daemon closed the connection'));
await once(socket, 'open');

// An answer has an id, and a notification a method. Each becomes an event of that name.
socket.on('message', (text) => {
  const message = JSON.parse(text.toString());
  socket.emit(message.method ?? `answer ${message.id}`, message);
});
let lastId = 0;

/** @template Result @param {string} method @param {object} params @returns {Promise<Result>} */
async function call(method, params) {
  const id = ++lastId;
  socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
  const [{ result, error }] = await once(socket, `answer ${id}`);
  return error ? fail(`${method}: ${error.message}`) : result;
}

/** @type {{author: string}} */
const { author } = await call('session.identify', { name: 'tune_taa' });
await call('events.subscribe', { topics: ['progress'] });
socket.on('event.progress', ({ params }) => {
  if (params.author === author && process.stderr.isTTY)
    process.stderr.write(`\x1b[K${params.doing} ${Math.floor((100 * params.done) / params.total)}%\r`);
});

const weights = { error: 1, flicker: 1, ghosting: 0.1, sharpness: 1 };
const run = { frames: 4, samples: Number(options.samples) };

/** @type {{values: Record<string, number>}} */
const { values } = await call('tune.run', {
  parameters: { 'taa.blend': [0.02, 0.5], 'taa.blend_moving': [0.05, 1], 'taa.clip_sigma': [0.75, 3] },
  objective: { type: 'quality', weights, ...run },
  budget: Number(options.budget),
  size: options.size,
  frame: 60,
});

/** The objective's score, on other frames. @param {string} label @param {Record<string, number>} set */
async function score(label, set) {
  /** @type {Quality} */
  const found = await call('quality.measure', { ...run, size: options.size, frame: 240, set });
  const { error, flicker, ghosting, sharpness } = found;
  console.log(label, { error, flicker, ghosting, sharpness });
  return (
    weights.error * error +
    weights.flicker * flicker +
    weights.ghosting * ghosting +
    weights.sharpness * Math.abs(sharpness - 1)
  );
}

const better = (await score('before', {})) > (await score('after', values));
if (better) await call('params.set', { values });
console.log(better ? 'applied' : 'no better, so not applied:', values);
socket.removeAllListeners('close').close();
