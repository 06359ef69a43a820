// HTTP and WebSocket as real clients speak them, the transport's limits, and clients that misbehave.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { after, before, describe, it } from 'node:test';
import { gunzipSync } from 'node:zlib';
import { chart, startDaemon, until } from './support/daemon.mjs';
import { descriptors, dial, head, residentMiB, rpc, spins, statusOf, upgrade } from './support/sockets.mjs';

const MiB = 1 << 20;
const status = rpc('loop.status');
const posted = (daemon, body, headers) =>
  head(daemon, 'POST /rpc', { 'Content-Length': body.length, ...headers }) + body;
const answers = (socket) => socket.heard.match(/HTTP\/1\.1 \d+/g) ?? [];
const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));

describe('the transport', () => {
  let daemon;
  let resting;
  before(async () => {
    daemon = await startDaemon([chart, '--size', '640x360']);
    await daemon.request('/capture.exr');
    resting = descriptors(daemon.pid);
  });
  after(() => daemon.stop());

  const allGone = () => until(() => descriptors(daemon.pid) <= resting, 'every connection to close');

  async function curl(args, input) {
    const common = ['-sS', '--oauth2-bearer', daemon.token, '--expect100-timeout', '600'];
    const end = await daemon.run([...common, ...args, `${daemon.url}/rpc`], { program: 'curl', input });
    assert.equal(end.status, 0, end.stderr);
    return JSON.parse(end.stdout);
  }

  for (const [habit, ...args] of [
    ["a form's media type", '-d', status],
    ['Expect: 100-continue', '-H', 'Expect: 100-continue', '-d', status],
    ['an offer of h2c', '--http2', '-d', status],
    ['HTTP/1.0', '--http1.0', '-d', status],
    ['a chunked body', '-X', 'POST', '-T', '-'],
    ['the large cookies of other programs', '-H', `Cookie: a=${'x'.repeat(30_000)}`, '-d', status],
  ])
    it(`takes curl with ${habit}`, async () => assert.equal((await curl(args, status)).result.width, 640));

  it('answers a POST with no body at once', async () => {
    for (const args of [
      ['-X', 'POST'],
      ['-d', ''],
    ])
      assert.equal((await curl(args)).error.code, -32700);
  });

  it('takes a request a byte at a time, chunked or not', async () => {
    const chunks = [...status].map((letter) => `1;x=y\r\n${letter}\r\n`).join('');
    const chunked = `${head(daemon, 'POST /rpc', { 'Transfer-Encoding': 'chunked' })}${chunks}0\r\nA: b\r\n\r\n`;
    for (const text of [chunked, posted(daemon, status, { Connection: 'close' })]) {
      const socket = await dial(daemon);
      for (const letter of text) await new Promise((resolve) => socket.write(letter, resolve));
      assert.match(await socket.ended, /^HTTP\/1.1 200.*"width":640/s);
    }
  });

  it('refuses a body whose end is in doubt', async () => {
    const chunked = { 'Transfer-Encoding': 'chunked' };
    for (const text of [
      posted(daemon, status, chunked),
      posted(daemon, status, { 'Content-Length': [status.length, 1] }),
      posted(daemon, status, { 'Content-Length': '-1' }),
      `${head(daemon, 'POST /rpc', chunked)}nonsense\r\n`,
    ])
      assert.equal(await statusOf(daemon, text), 400);
  });

  it('keeps a connection alive across quick and slow answers', async () => {
    const agent = new http.Agent({ keepAlive: true, maxSockets: 1 });
    const sockets = new Set();
    agent.on('free', (socket) => sockets.add(socket));
    for (let round = 0; round < 10; round++)
      for (const [route, body] of [['/rpc', status], ['/capture.exr'], ['/rpc', rpc('frame.stats')], ['/']])
        assert.equal((await daemon.request(route, { body, agent })).status, 200);
    assert.equal(sockets.size, 1);
    agent.destroy();
  });

  it("answers HEAD with GET's headers and no body", async () => {
    for (const route of ['/healthz', '/inspector.js', '/capture.png']) {
      const [whole, bare] = await times(2, (i) => daemon.request(route, { method: i ? 'HEAD' : 'GET' }));
      assert.equal(Number(bare.headers['content-length']), whole.body.length);
    }
    const socket = await dial(daemon);
    socket.write(head(daemon, 'HEAD /stream.mjpeg'));
    assert.match(await socket.ended, /^HTTP\/1.1 200.*multipart.*\r\n\r\n$/s);
  });

  it('names the verb that a route takes, and the routes that there are', async () => {
    for (const [method, route, allow] of [
      ['GET', '/mcp', 'POST'],
      ['DELETE', '/mcp', 'POST'],
      ['POST', '/metrics', 'GET, HEAD'],
      ['PUT', '/healthz', 'GET, HEAD'],
    ]) {
      const answer = await daemon.request(route, { method });
      assert.deepEqual([answer.status, answer.headers.allow], [405, allow]);
    }
    assert.match((await daemon.request('/capture.gif')).json.error.message, /capture\.png/);
  });

  it('sends the inspector gzipped to those who ask', async () => {
    const packed = await daemon.request('/inspector.js', { headers: { 'accept-encoding': 'br, gzip' } });
    assert.equal(packed.headers['content-encoding'], 'gzip');
    assert.deepEqual(gunzipSync(packed.body), (await daemon.request('/inspector.js')).body);
  });

  it('answers pipelined GETs in order', async () => {
    const socket = await dial(daemon);
    socket.write(head(daemon, 'GET /healthz') + head(daemon, 'GET /metrics') + head(daemon, 'GET /nowhere'));
    assert.match(await socket.ended, /\r\nok\n.*tonewire_.*404/s);
  });

  it('ends a connection rather than misread a request that comes too early', async () => {
    const { revision } = await daemon.call('params.get');
    const set = posted(daemon, rpc('params.set', { values: { 'exposure.ev': 3 } }));
    for (const first of [
      posted(daemon, status),
      head(daemon, 'GET /healthz'),
      head(daemon, 'GET /stream.mjpeg'),
    ]) {
      const socket = await dial(daemon);
      socket.write(first + set);
      await socket.ended;
      assert.ok(answers(socket).length <= 1 && !socket.heard.includes('"error"'), socket.heard.slice(0, 999));
    }
    assert.equal((await daemon.call('params.get')).revision, revision);
    assert.ok(!(await spins(daemon.pid)));
  });

  it('notices a viewer that leaves while nothing is being sent', async () => {
    const socket = await dial(daemon);
    socket.write(head(daemon, 'GET /stream.mjpeg'));
    await until(() => socket.heard.includes('\xff\xd9'));
    socket.end();
    await allGone();
    assert.ok(!(await spins(daemon.pid)));
  });

  it('takes a request of 1 MiB, and refuses one byte more', async () => {
    const padded = (size) => status.padEnd(size);
    for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
      assert.equal((await daemon.request('/rpc', { body: padded(MiB), headers })).json.result.width, 640);
      const refusal = await daemon.request('/rpc', { body: padded(MiB + 1), headers });
      assert.equal(refusal.status, 413);
      assert.match(refusal.json.error.message, /1 MiB/);
    }
    const client = await daemon.connect();
    client.socket.send(padded(MiB));
    assert.equal((await once(client, 'stray'))[0].result.width, 640);
    client.socket.send(padded(MiB + 1));
    assert.match((await once(client, 'stray'))[0].error.message, /1 MiB/);
    assert.equal(await client.closed, 1009);
  });

  it('refuses an upload of over 512 MiB before it is sent', async () => {
    const offer = (size) =>
      statusOf(
        daemon,
        head(daemon, 'POST /upload?name=a.glb', { 'Content-Length': size, Expect: '100-continue' }),
      );
    assert.equal(await offer(512 * MiB), 100);
    assert.equal(await offer(512 * MiB + 1), 413);
  });

  it('joins a fragmented message, and closes on text that is not UTF-8', async () => {
    const client = await daemon.connect();
    for (const [index, letter] of [...status].entries())
      client.socket.send(letter, { fin: index === status.length - 1 });
    assert.equal((await once(client, 'stray'))[0].result.width, 640);
    client.socket.send(Buffer.from([0x22, 0xff, 0x22]), { binary: false });
    assert.equal(await client.closed, 1007);
  });

  it('keeps large answers whole between pings, for a reader that stalls', async () => {
    const expected = (await daemon.request('/capture.exr')).body;
    const client = await daemon.connect();
    client.socket.pause();
    const pictures = times(16, () => client.call('frame.capture', { format: 'exr' }));
    const pings = setInterval(() => client.socket.ping(), 1);
    await times(16, () => daemon.request('/capture.exr'));
    client.socket.resume();
    const received = await pictures.finally(() => clearInterval(pings));
    for (const { data } of received) assert.ok(Buffer.from(data, 'base64').equals(expected));
    await client.close();
  });

  it('stops reading a client that reads nothing, and later answers it everything', async () => {
    const client = await daemon.connect();
    const answerSize = JSON.stringify(await client.call('params.list')).length;
    const count = Math.ceil((64 * MiB) / answerSize);
    const before = residentMiB(daemon.pid);
    client.socket.pause();
    for (let id = 0; id < count; id++) client.socket.send(rpc('params.list', undefined, `${id}`));
    await until(async () => !(await spins(daemon.pid)));
    assert.equal((await daemon.call('loop.status')).width, 640);
    if (!process.env.TONEWIRE_SANITIZED) assert.ok(residentMiB(daemon.pid) - before < 16);

    let next = 0;
    client.socket.removeAllListeners('message');
    client.socket.on('message', (text) => (next += text.subarray(0, 40).includes(`"id":"${next}"`)));
    client.socket.resume();
    await until(() => next === count);
    await client.close();
  });

  it("hears others in the middle of one client's burst", async () => {
    const [greedy, modest] = [await daemon.connect(), await daemon.connect()];
    daemon.child.kill('SIGSTOP'); // so that it finds both waiting
    const tasks = `/proc/${daemon.pid}/task`;
    const stopped = (id) => fs.readFileSync(`${tasks}/${id}/stat`, 'utf8').includes(') T ');
    await until(() => fs.readdirSync(tasks).every(stopped), 'every thread to stop');
    const lists = times(200, () => greedy.call('params.list'));
    const set = modest.call('params.set', { values: { 'exposure.ev': 0.5 } });
    await new Promise((resolve) => modest.socket.ping(resolve));
    daemon.child.kill('SIGCONT');
    const { revision } = await set;
    const earlier = (await lists).filter((list) => list.revision < revision).length;
    assert.ok(earlier < 30, `${earlier} of the burst came first`);
    await Promise.all([greedy.close(), modest.close()]);
  });

  it('takes a head of nearly 32 KiB, and closes on a longer one', async () => {
    const status = (size) => statusOf(daemon, head(daemon, 'GET /metrics', { Cookie: 'x'.repeat(size) }));
    assert.equal(await status(32_500), 200);
    assert.ok(Number.isNaN(await status(32_769)));
  });

  it('has 256 places, which connections without the token do not use up', async () => {
    const first = await daemon.connect();
    const guests = [];
    for (let i = 0; i < 600; i++) {
      guests.push(await dial(daemon));
      guests[i].write('GET /rpc HTTP/1.1\r\nHost: local');
    }
    await guests[0].ended;
    const clients = [first, ...(await times(255, () => daemon.connect()))];
    await times(256, (i) => clients[i].call('loop.status'));

    assert.equal(await statusOf(daemon, head(daemon, 'GET /rpc', upgrade)), 503);
    await assert.rejects(daemon.call('loop.status'), /limit of 256 clients/);
    assert.equal((await daemon.request('/healthz')).status, 200);

    // A connection that is merely kept alive gives way.
    await clients.pop().close();
    const idle = await until(async () => {
      const socket = await dial(daemon);
      socket.write(posted(daemon, status));
      await once(socket, 'data');
      return socket.heard.includes('200 OK') && socket;
    });
    clients.push(await daemon.connect());
    await idle.ended;
    for (const guest of guests) guest.destroy();
    await times(256, (i) => clients[i].close());
    await allGone();
  });

  it('gives up on a head that trickles or a body that stops, but not on a stream that is quiet', async () => {
    const [viewer, trickler, mute, halfway] = await times(4, () => dial(daemon));
    halfway.write(posted(daemon, status).slice(0, -1));
    viewer.write(head(daemon, 'GET /stream.mjpeg'));
    trickler.write('GET /healthz HTTP/1.1\r\nX: ');
    const drip = setInterval(() => trickler.write('x'), 200);
    await Promise.all([trickler.ended, mute.ended, halfway.ended]).finally(() => clearInterval(drip));

    const seen = viewer.heard.length;
    await daemon.call('params.set', { values: { 'exposure.ev': -1 } });
    await until(() => viewer.heard.length > seen, 'another picture');
    viewer.destroy();
  });
});
