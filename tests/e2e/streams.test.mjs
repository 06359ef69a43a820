// Live pictures, by WebSocket and as MJPEG.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { after, beforeEach, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checked, readPng, refused } from './support/checked.mjs';
import { chart, startDaemon, until } from './support/daemon.mjs';

const daemon = checked(await startDaemon([chart, '--size', '96x54']));
after(() => daemon.stop());
beforeEach(() => daemon.call('params.reset'));

const set = async (values) => (await daemon.call('params.set', { values })).revision;
const metric = async (name) =>
  Number((await daemon.request('/metrics')).text.match(new RegExp(`^tonewire_${name} (.+)$`, 'm'))[1]);

async function watch(t, options, server = daemon) {
  const client = checked(await server.connect());
  t.after(() => client.close());
  const { stream } = await client.call('stream.start', options);
  const next = async () => ({ ...(await client.notification('stream.frame')), file: await client.binary() });
  return { client, stream, next, ack: () => client.call('stream.ack', { stream }) };
}

test('the current picture comes at once, then a lossless one, then nothing', async (t) => {
  const { client, stream, next, ack } = await watch(t);
  const first = await next();
  assert.deepEqual(
    [first.stream, first.sequence, first.format, first.bytes],
    [stream, 1, 'jpeg', first.file.length],
  );
  await ack();
  const rested = await next();
  assert.deepEqual([rested.sequence, rested.format, rested.converged], [2, 'png', true]);
  assert.deepEqual(readPng(rested.file), readPng((await daemon.call('frame.capture')).data));
  await ack();
  await sleep(500);
  assert.deepEqual(client.notifications, []);

  const revision = await set({ 'exposure.ev': 1 });
  assert.equal((await next()).revision, revision);
  await client.call('stream.stop', { stream });
  await refused(ack(), 'not_found');
});

test('a slow viewer gets the newest picture, and slows nobody else', async (t) => {
  const [slow, quick] = [await watch(t, { lossless: false }), await watch(t, { lossless: false })];
  await Promise.all([slow.next(), quick.next()]);
  let revision;
  for (let step = 1; step <= 10; step++) {
    await quick.ack();
    revision = await set({ 'exposure.ev': step / 10 });
    assert.equal((await quick.next()).revision, revision);
  }
  // With everybody stalled nothing is encoded, so what was encoded last is out of date.
  await sleep(150);
  revision = await set({ 'exposure.ev': 2 });
  await sleep(50);
  assert.deepEqual(slow.client.notifications, []);
  await slow.ack();
  const newest = await slow.next();
  assert.deepEqual([newest.sequence, newest.revision], [2, revision]);
});

test('viewers of one stream share each encode', async (t) => {
  const viewers = await Promise.all(
    Array.from({ length: 8 }, () => watch(t, { lossless: false, max_size: 48 })),
  );
  for (const { next, ack } of viewers) await next().then(ack);
  const before = await metric('stream_encodes_total');
  await set({ 'exposure.ev': 1 });
  const pictures = await Promise.all(viewers.map(({ next }) => next()));
  assert.equal((await metric('stream_encodes_total')) - before, 1);
  for (const { file, width, source_width } of pictures)
    assert.deepEqual([file, width, source_width], [pictures[0].file, 48, 96]);
});

test('a moving scene streams in order, within the window, and rests when paused', async (t) => {
  const scene = await startDaemon([
    'roads',
    '--size',
    '48x27',
    '--set',
    'taa.blend=0.6',
    '--set',
    'taa.jitter_samples=2',
  ]);
  t.after(() => scene.stop());
  const { client, next, ack } = await watch(t, { window: 2 }, scene);
  let last = await next().then(next);
  await sleep(100);
  assert.deepEqual([last.sequence, client.notifications], [2, []]);
  for (let i = 0; i < 8; i++) {
    await client.call('stream.ack', { sequence: last.sequence - 1 });
    const picture = await next();
    assert.ok(picture.frame > last.frame);
    last = picture;
  }
  const { frame } = await scene.call('loop.pause');
  while (last.format !== 'png') last = await ack().then(next);
  assert.deepEqual([last.frame, last.converged], [frame, true]);
});

test('a target that goes away is reported, and comes back', async (t) => {
  const { client, next, ack } = await watch(t, { target: 'bloom', lossless: false });
  await next().then(ack);
  await set({ 'bloom.enabled': false });
  assert.match((await client.notification('stream.error')).message, /bloom/);
  const revision = await set({ 'bloom.enabled': true });
  assert.equal((await next()).revision, revision);
  await refused(client.call('stream.start', { target: 'blom' }), 'invalid', /bloom/);
});

test('streams are limited, and end with their client', async () => {
  const { limits } = await daemon.call('system.info');
  const clients = [];
  await until(async () => (await metric('stream_viewers')) === 0);
  for (let quality = 1; quality <= limits.streams; quality++) {
    if (quality % limits.streams_per_client === 1) clients.push(await daemon.connect());
    await clients.at(-1).call('stream.start', { quality, max_size: 8, lossless: false });
  }
  await refused(clients[0].call('stream.start', { quality: 1, max_size: 8 }), 'limit', /8 for a connection/);
  clients.push(await daemon.connect());
  await refused(clients.at(-1).call('stream.start'), 'limit', /64 different/);
  await clients.at(-1).call('stream.start', { quality: 1, max_size: 8 });
  for (const client of clients) await client.close();
  await until(async () => (await metric('stream_viewers')) === 0);
});

test('/stream.mjpeg sends a part for each change, and again once it rests', async () => {
  const request = http.get(`${daemon.url}/stream.mjpeg?max_size=48&token=${daemon.token}`);
  const [response] = await once(request, 'response');
  const boundary = response.headers['content-type'].match(/^multipart\/x-mixed-replace; boundary=(.+)$/)[1];
  let text = '';
  response.setEncoding('latin1').on('data', (more) => (text += more));
  const parts = () => text.split(`--${boundary}\r\n`).slice(1, -1);
  await until(() => parts().length === 2);
  await set({ 'exposure.ev': 1 });
  await until(() => parts().length === 4);
  assert.equal(parts()[3], parts()[2]);
  assert.notEqual(parts()[2], parts()[1]);
  for (const part of parts()) {
    const [, length, file] = part.match(
      /^Content-Type: image\/jpeg\r\nContent-Length: (\d+)\r\n\r\n(\xff\xd8.*)\r\n$/s,
    );
    assert.equal(file.length, Number(length));
  }
  request.destroy();
  assert.equal((await daemon.request('/stream.mjpeg?quality=0')).status, 400);
});
