// Loads a daemon of its own, on loopback, with 256 clients of which some misbehave, and stops by itself.
// Usage: node tests/soak/soak.mjs [SECONDS=600]
//
// It fails if a request is lost, answered twice or wrongly refused, or a descriptor is left. A run of a minute
// or more also fails if memory grows, or a well-behaved client's 99th percentile is over 10 ms.
import assert from 'node:assert/strict';
import { once, setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { chart, startDaemon, until } from '../e2e/support/daemon.mjs';
import { seeded } from '../e2e/support/random.mjs';
import { descriptors, dial, head, residentMiB, rpc, upgrade } from '../e2e/support/sockets.mjs';

const seconds = Number(process.argv[2] ?? 600);
assert.ok(seconds > 0 && seconds <= 3600, 'usage: node tests/soak/soak.mjs [SECONDS, up to 3600]');
const GRACE_SECONDS = 120;

const { random, pick } = seeded(1);

const tally = {};
const count = (what) => (tally[what] = (tally[what] ?? 0) + 1);

const daemon = await startDaemon([chart, '--size', '160x90']);
await daemon.call('frame.capture', { source: 'roads', size: '64x36' });
const restingDescriptors = descriptors(daemon.pid);

const stopping = new AbortController();
setMaxListeners(0, stopping.signal);
const rest = (ms) => sleep(random() * 2 * ms, null, { signal: stopping.signal }).catch(() => {});

/** A request and its share of the mix. */
const mix = [
  [500, () => ['params.set', { values: { 'exposure.ev': random() * 2 - 1 } }]],
  [
    10,
    () => [
      'params.set',
      { values: { 'taa.mode': pick('off', 'variance'), 'bloom.enabled': pick(true, false) } },
    ],
  ],
  [200, () => [pick('params.get', 'loop.status', 'timing.get', 'system.info')]],
  [20, () => [pick('params.undo', 'params.redo')]],
  [60, () => ['frame.capture', { format: pick('png', 'jpeg', 'exr'), settle: false }]],
  [20, () => ['frame.stats', { settle: false }]],
  [4, () => ['frame.capture', { size: pick('64x36', '97x41'), warmup: 1, frame: pick(0, 7) }]],
  [2, () => ['output.resize', { size: pick('160x90', '128x128', '211x97') }]],
  [1, () => ['scene.load', { source: pick(chart, 'roads') }]],
  [1, () => ['scene.load', { source: 'missing.exr' }]],
].flatMap(([share, make]) => Array(share).fill(make));

async function request(transport) {
  const [method, params] = pick(...mix)();
  try {
    await transport.call(method, params);
    count('answered');
  } catch (error) {
    const nothingThere = /undo|redo/.test(method) || params?.source === 'missing.exr';
    if (error.data?.id !== 'busy' && !(nothingThere && error.data?.id === 'not_found'))
      throw new Error(`${method} ${JSON.stringify(params)}: ${error.message}`);
    count(error.data.id === 'busy' ? 'refused as busy' : 'answered');
  }
}

/** A place may not be free yet when a client that has just left comes back. */
async function connect() {
  const full = (error) => assert.match(error.message, /503/);
  const client = await until(() => daemon.connect().catch(full));
  client.on('stray', (message) => assert.fail(`answered twice: ${JSON.stringify(message).slice(0, 200)}`));
  return client;
}

async function repeat(action) {
  while (!stopping.signal.aborted) await action();
}

async function converse(client) {
  await repeat(async () => {
    await Promise.all(Array.from({ length: pick(1, 1, 1, 4) }, () => request(client)));
    await rest(400);
  });
  await client.close();
}

/** Each role, and how many play it. With the probe, those that have the token are 256. */
const roles = [
  [207, async () => converse(await connect())],
  [
    8,
    async function listener() {
      const client = await connect();
      for (const topic of ['params', 'loop', 'scene', 'timing', 'progress', 'activity', 'log', 'camera'])
        client.on(`event.${topic}`, () => count('events'));
      await client.call('events.subscribe');
      await converse(client);
    },
  ],
  [
    16,
    () =>
      repeat(async function posts() {
        await request(daemon);
        const route = pick('/metrics', '/healthz', '/capture.jpg?settle=false');
        const answer = await daemon.request(route);
        assert.ok([200, 503].includes(answer.status), `${route}: ${answer.text.slice(0, 200)}`);
        await rest(400);
      }),
  ],
  [
    8,
    async function viewer() {
      const client = await connect();
      let newest = 0;
      client.on('binary', () => count('live pictures'));
      client.on('stream.frame', async ({ revision }) => {
        assert.ok(revision >= newest, 'a live picture is older than the one before');
        newest = revision;
        await rest(100);
        client.notify('stream.ack');
      });
      await repeat(async () => {
        await client.call('stream.start', { max_size: pick(64, 160), target: pick('final', 'hdr') });
        await rest(2000);
        await client.call('stream.stop');
      });
      await client.close();
    },
  ],
  [
    4,
    () =>
      repeat(async function neverReads() {
        const client = await connect();
        client.socket.pause();
        for (const method of ['events.subscribe', 'stream.start']) client.notify(method);
        for (let id = 0; id < 200; id++) client.socket.send(rpc('params.list', undefined, `${id}`));
        await rest(10_000);
        client.socket.removeAllListeners('message');
        await client.close();
        count('clients that never read');
      }),
  ],
  [
    4,
    () =>
      repeat(async function neverWatches() {
        const socket = await dial(daemon, { listening: false });
        socket.write(head(daemon, 'GET /stream.mjpeg'));
        await rest(10_000);
        socket.destroy();
      }),
  ],
  [
    8,
    () =>
      repeat(async function vanishes() {
        const socket = await dial(daemon);
        const long = rpc('frame.capture', { samples: 64, size: '64x36' });
        const requests = [
          head(daemon, 'GET /capture.png?samples=64&size=64x36'),
          head(daemon, 'GET /capture.exr'),
          head(daemon, 'POST /rpc', { 'Content-Length': long.length }) + long,
          `${head(daemon, 'POST /upload?name=a.exr', { 'Content-Length': 999 })}half`,
          head(daemon, 'GET /rpc', upgrade),
        ];
        socket.write(pick(...requests));
        await rest(20);
        pick(true, false) ? socket.destroy() : socket.resetAndDestroy();
        count('clients that vanished');
        await rest(500);
      }),
  ],
  [
    300,
    () =>
      repeat(async function withoutToken() {
        const socket = await dial(daemon);
        const refused = head(daemon, 'GET /rpc', { ...upgrade, Authorization: null });
        socket.write(pick('', 'GET /rpc HTTP/1.1\r\nX: ', refused));
        for (let i = 0; i < 20 && !socket.destroyed && !stopping.signal.aborted; i++) {
          await rest(1000);
          if (socket.bytesWritten) socket.write('x');
        }
        socket.destroy();
        count('connections without a token');
        await rest(2000);
      }),
  ],
];

const probe = new Worker(new URL('probe.mjs', import.meta.url), {
  workerData: `${daemon.url.replace('http', 'ws')}/rpc?token=${daemon.token}`,
});
await once(probe, 'message');

const memory = [];
const sampler = setInterval(() => memory.push(residentMiB(daemon.pid)), 250);
setTimeout(() => stopping.abort(), 1000 * seconds);
const deadline = setTimeout(
  () => assert.fail('a request was never answered'),
  1000 * (seconds + GRACE_SECONDS),
);
daemon.child.ended.then(({ stderr }) => assert.ok(stopping.signal.aborted, `the daemon ended:\n${stderr}`));
await Promise.all(roles.flatMap(([players, play]) => Array.from({ length: players }, play)));
clearInterval(sampler);

probe.postMessage('stop');
const [latencies] = await once(probe, 'message');
await until(() => descriptors(daemon.pid) <= restingDescriptors, "the daemon's descriptors to be closed");
await daemon.stop();
clearTimeout(deadline);

const percentile = (values, share) =>
  Float64Array.from(values).sort()[Math.floor(share * (values.length - 1))];
const quarters = [0, 1, 2, 3].map((i) =>
  Math.round(percentile(memory.slice((i * memory.length) / 4, ((i + 1) * memory.length) / 4), 0.5)),
);
const [p50, p99] = [0.5, 0.99].map((share) => Number(percentile(latencies, share).toFixed(2)));
console.log({ seconds, ...tally, 'MiB in each quarter': quarters, 'well-behaved set, ms': { p50, p99 } });
if (seconds >= 60) {
  assert.ok(quarters[3] <= 1.1 * quarters[1], 'memory grew by over a tenth');
  assert.ok(p99 < 10, 'the well-behaved client was kept waiting');
}
