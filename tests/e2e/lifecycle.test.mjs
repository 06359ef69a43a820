// Starting and stopping, instance files, and the commands that find a daemon through them.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { binary, chart, Sandbox, startDaemon, until } from './support/daemon.mjs';
import { dial, head, spins } from './support/sockets.mjs';

/** A server that only counts who connects to it. */
async function bystander(t, port = 0) {
  const server = net.createServer((socket) => ++server.visits && socket.destroy());
  server.visits = 0;
  t.after(() => server.close());
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return server;
}

describe('a daemon', () => {
  for (const signal of ['SIGINT', 'SIGTERM'])
    it(`ends cleanly on ${signal}, with work under way`, async () => {
      const daemon = await startDaemon(['--size', '64x36', '--paused']);
      const [client, viewer] = [await daemon.connect(), await dial(daemon)];
      viewer.write(head(daemon, 'GET /stream.mjpeg'));
      await client.call('events.subscribe', { topics: ['progress'] });
      const work = client.call('frame.capture', { samples: 4096, size: '1280x720' });
      work.catch(() => {});
      await client.notification('event.progress');

      await daemon.stop(signal);
      assert.equal(await client.closed, 1001);
      await assert.rejects(work);
      assert.ok(!fs.existsSync(daemon.instanceFile));
      await (await startDaemon([chart, '--port', `${daemon.port}`])).stop(signal);
    });

  it('says what to do about a busy port', async (t) => {
    const { port } = (await bystander(t)).address();
    const end = await new Sandbox().run(['serve', chart, '--port', `${port}`]);
    assert.equal(end.status, 1);
    assert.match(end.stderr, new RegExp(`port ${port} .* in use.*--port`));
  });

  it('that was killed is forgotten, and its token goes to nobody', async (t) => {
    const daemon = await startDaemon();
    await daemon.stop('SIGKILL');
    const heir = await bystander(t, daemon.port);
    assert.ok(fs.existsSync(daemon.instanceFile));
    for (const args of [['url'], ['call', 'loop.status']]) {
      const end = await daemon.run(args);
      assert.deepEqual([end.status, end.stdout], [1, '']);
      assert.match(end.stderr, /no daemon is running.*tonewire serve/);
    }
    assert.equal(heir.visits, 0);
    assert.ok(!fs.existsSync(daemon.instanceFile));
  });

  it('is found without XDG_RUNTIME_DIR', async () => {
    const sandbox = new Sandbox({ XDG_RUNTIME_DIR: undefined });
    const child = sandbox.spawn(['serve', chart, '--port', '0']);
    const [, port] = await until(() => (child.out + child.err).match(/127\.0\.0\.1:(\d+)/));
    assert.equal((await sandbox.run(['call', 'loop.status', '--port', port])).status, 0);
    child.kill();
    assert.equal((await child.ended).status, 0);
  });

  it('serves its clients when descriptors run out', async (t) => {
    const args = ['-c', 'ulimit -n 48 && exec "$@"', 'sh', binary, 'serve', chart, '--port', '0'];
    const daemon = await startDaemon(args, { program: 'sh' });
    t.after(() => daemon.stop());
    await daemon.request('/capture.png');
    const guests = await Promise.all(Array.from({ length: 100 }, () => dial(daemon)));
    for (const guest of guests) guest.write('GET /');
    await (await daemon.connect()).call('loop.status');
    assert.ok(!(await spins(daemon.pid)));
    for (const guest of guests) guest.destroy();
  });
});

describe('call and url', () => {
  let daemon;
  before(async () => (daemon = await startDaemon()));
  after(() => daemon.stop());
  const call = (args, options) => daemon.run(['call', ...args], options);

  it('print the result, and nothing else, on stdout', async () => {
    const set = await call(['params.set', '{"values": {"exposure.ev": 0.1}}']);
    assert.deepEqual([set.status, set.stderr], [0, '']);
    const got = JSON.parse((await call(['params.get', '-'], { input: '{"names": ["exposure.ev"]}' })).stdout);
    assert.deepEqual(got, { revision: JSON.parse(set.stdout).revision, values: { 'exposure.ev': 0.1 } });
  });

  it('give a picture as base64, or as it is', async () => {
    const expected = (await daemon.request('/capture.png')).body;
    const { data } = JSON.parse((await call(['frame.capture'])).stdout);
    assert.deepEqual(Buffer.from(data, 'base64'), expected);
    await daemon.run(['-c', `"$0" call frame.capture '{"binary": true}' >a.png`, binary], { program: 'sh' });
    assert.deepEqual(fs.readFileSync(path.join(daemon.cwd, 'a.png')), expected);
  });

  it('tell a refusal from wrong usage', async () => {
    for (const [args, status, message] of [
      [['params.set', '{"values": {"exposure.ew": 1}}'], 1, /exposure\.ev/],
      [['params.sett'], 1, /params\.set\b/],
      [['params.set', '{values: 1}'], 2, /not JSON/],
      [['params.set', '[1]'], 2, /object/],
      [[], 2, /METHOD/],
    ]) {
      const end = await call(args);
      assert.deepEqual([end.status, end.stdout], [status, '']);
      assert.match(end.stderr, message);
    }
  });

  it('do not hand the token to $http_proxy', async (t) => {
    const proxy = await bystander(t);
    const env = { http_proxy: `http://127.0.0.1:${proxy.address().port}` };
    assert.equal((await call(['loop.status'], { env })).status, 0);
    assert.equal(proxy.visits, 0);
  });

  it('reach a daemon by --url', async () => {
    const remote = (token) =>
      new Sandbox({ TONEWIRE_TOKEN: token }).run(['call', 'loop.status', '--url', `${daemon.url}/`]);
    assert.equal((await remote(daemon.token)).status, 0);
    assert.match((await remote('wrong')).stderr, /the token is wrong/);
    assert.equal((await remote(undefined)).status, 2);
  });

  it('choose among several by the working folder, then by age, unless --port says', async (t) => {
    const { sandbox } = daemon;
    const newer = await startDaemon([chart], { sandbox, cwd: sandbox.env.HOME });
    t.after(() => newer.stop());
    const link = async (cwd, ...args) => (await sandbox.run(['url', ...args], { cwd })).stdout.trim();
    assert.equal(await link(daemon.cwd), daemon.link);
    assert.equal(await link('/'), newer.link);
    assert.equal(await link('/', '--port', `${daemon.port}`), daemon.link);
    assert.match((await daemon.run(['url'])).stderr, /2 daemons are running/);
  });
});
