// Who may come in: the token, Host and Origin on every route, and what is listened on.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { binary, chart, Sandbox, startDaemon } from './support/daemon.mjs';
import { certificate, dial, head, rpc, statusOf, upgrade } from './support/sockets.mjs';

const json = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
const post = (body) => ({ verb: 'POST', headers: { ...json, 'Content-Length': body.length }, body });
const guarded = [
  { route: '/rpc', ...post(rpc('loop.status')) },
  { route: '/mcp', ...post(rpc('ping')) },
  { route: '/upload?name=a.cube', ...post('LUT_1D_SIZE 2\n0 0 0\n1 1 1\n') },
  { route: '/rpc', headers: upgrade },
  { route: '/mcp', headers: upgrade },
  ...['png', 'jpg', 'exr'].map((format) => ({ route: `/capture.${format}` })),
  { route: '/stream.mjpeg' },
  { route: '/metrics' },
  { route: '/metrics', verb: 'HEAD' },
];
const open = ['/healthz', '/', '/inspector.js'].map((route) => ({ route }));

/** The addresses that a process listens on, from the kernel's tables. */
function listening({ port }) {
  const suffix = `:${port.toString(16).toUpperCase().padStart(4, '0')}`;
  return ['tcp', 'tcp6']
    .flatMap((table) => fs.readFileSync(`/proc/net/${table}`, 'utf8').split('\n'))
    .map((line) => line.trim().split(/\s+/))
    .filter(([, local, , state]) => state === '0A' && local.endsWith(suffix))
    .map(([, local]) => local.split(':')[0]);
}
const [loopback4, loopback6] = ['0100007F', '00000000000000000000000001000000'];
const hasIpv6 = Object.values(os.networkInterfaces()).some((list) =>
  list.some((each) => each.address === '::1'),
);

describe('a daemon with no options', () => {
  let daemon;
  before(async () => (daemon = await startDaemon()));
  after(() => daemon.stop());

  /** Expects `status` on each route; without one, any success. */
  async function expect(status, routes, extra, query = '') {
    for (const { verb = 'GET', route, headers, body = '' } of routes) {
      const target = query ? `${route}${route.includes('?') ? '&' : '?'}${query}` : route;
      const got = await statusOf(daemon, head(daemon, `${verb} ${target}`, { ...headers, ...extra }) + body);
      const what = `${verb} ${target} with ${JSON.stringify(extra)?.slice(0, 80)}: ${got}`;
      assert.ok(status ? got === status : got < 300, what);
    }
  }

  it('listens on loopback only', () => assert.deepEqual(listening(daemon), [loopback4]));

  it('takes the token as a header or in the query', async () => {
    await expect(null, guarded);
    await expect(null, guarded, { Authorization: `bearer ${daemon.token}` });
    await expect(null, guarded, { Authorization: null }, `token=${daemon.token}`);
  });

  it('answers 401 to a missing or wrong token', async () => {
    const { token } = daemon;
    const wrong = ['', token.slice(0, -1), `${token}x`, token.toUpperCase(), token + 'x'.repeat(2000)];
    await expect(401, [...guarded, { route: '/elsewhere' }, { route: '/healthz/../metrics' }], {
      Authorization: null,
    });
    await expect(401, guarded, { Authorization: token, Cookie: `token=${token}` });
    for (const each of wrong) {
      await expect(401, guarded, { Authorization: `Bearer ${each}` });
      await expect(401, guarded, { Authorization: null }, `token=${each}`);
    }
  });

  it('runs nothing that it refuses', async () => {
    const { revision } = await daemon.call('params.get');
    const body = rpc('params.set', { values: { 'exposure.ev': 2 } });
    for (const options of [{ token: null }, { headers: { origin: 'null' } }, { headers: { host: 'a.test' } }])
      assert.match(
        (await daemon.request('/rpc', { body, ...options })).json.error.message,
        /token|Origin|Host/,
      );
    assert.equal((await daemon.call('params.get')).revision, revision);
  });

  it("serves the health check and the inspector's files without the token", async () => {
    await expect(200, open, { Authorization: null });
    assert.equal((await daemon.request('/healthz', { token: null })).text, 'ok\n');
  });

  it('answers 403 to a Host that is not on the allow-list, even with the token', async () => {
    const here = `127.0.0.1:${daemon.port}`;
    const hosts = ['evil.test', `evil.test:${daemon.port}`, 'localhost.evil.test', '127.0.0.1.evil.test'];
    hosts.push('192.0.2.1', '0.0.0.0', `${here}@evil.test`, `${here}, evil.test`, [here, 'evil.test']);
    for (const Host of [...hosts, `localhost${'x'.repeat(9000)}`, '', null])
      await expect(403, [...guarded, ...open], { Host });
  });

  it('answers 403 to a foreign or null Origin, even with the token', async () => {
    const own = daemon.url;
    const origins = [
      'null',
      'http://evil.test',
      `http://evil.test:${daemon.port}`,
      'file://',
      `${own}.evil.test`,
    ];
    origins.push('http://127.0.0.1', 'http://localhost:3000', `${own}@evil.test`, [own, 'http://evil.test']);
    for (const Origin of [...origins, `http://${'x'.repeat(9000)}.test`])
      await expect(403, [...guarded, ...open], { Origin });
    await expect(403, [{ verb: 'OPTIONS', route: '/rpc' }], { Origin: 'http://evil.test' });
  });

  it('takes its own page as an Origin, under any name for loopback', async () => {
    await expect(null, guarded, { Origin: daemon.url });
    for (const Host of [`localhost:${daemon.port}`, `[::1]:${daemon.port}`, `LOCALHOST:${daemon.port}`])
      await expect(null, guarded.slice(0, 4), { Host, Origin: `http://${Host}` });
  });

  it('works through a tunnel from another port', () =>
    expect(null, [...guarded, ...open], { Host: 'localhost:9000', Origin: 'http://localhost:9000' }));

  it('keeps a random token in a private instance file, and shows it only on request', async () => {
    assert.match(daemon.token, /^[0-9a-f]{32}$/);
    assert.equal(fs.statSync(daemon.instanceFile).mode & 0o777, 0o600);
    assert.equal(fs.statSync(path.dirname(daemon.instanceFile)).mode & 0o777, 0o700);
    assert.equal((await daemon.run(['url'])).stdout, `${daemon.url}/#token=${daemon.token}\n`);
  });

  it('puts the token in no log, metric or error', async () => {
    const query = `?token=${daemon.token}`;
    const routes = [
      '/metrics',
      `/nowhere${query}`,
      `/capture.png${query}&target=nothing`,
      `/rpc${query}`,
      '/',
    ];
    for (const route of routes) {
      const { text, headers } = await daemon.request(route);
      assert.ok(!(text + JSON.stringify(headers)).includes(daemon.token), route);
    }
    for (const headers of [
      { host: 'a.test' },
      { origin: `http://${daemon.token}.test` },
      { authorization: `Bearer ${daemon.token}x` },
    ]) {
      const { status, text } = await daemon.request(`/metrics${query}`, { headers });
      assert.ok(status > 400 && !text.includes(daemon.token), text);
    }
    for (const route of ['/rpc', '/mcp']) {
      const { socket } = await daemon.connect({ route: route + query, token: null });
      socket.send(rpc('nothing'));
      assert.ok(!String(await once(socket, 'message')).includes(daemon.token), route);
      socket.terminate();
    }
    assert.ok(!JSON.stringify(await daemon.call('system.info')).includes(daemon.token));
    assert.ok(!daemon.log.includes(daemon.token));
  });

  it('lets nobody frame the inspector, or add code to it', async () => {
    const { headers } = await daemon.request('/', { token: null });
    assert.match(headers['content-security-policy'], /default-src 'none'.*frame-ancestors 'none'/);
    assert.doesNotMatch(headers['content-security-policy'], /unsafe|\*/);
    assert.equal(headers['x-content-type-options'], 'nosniff');
  });

  it('takes no headers from an address', () => expect(400, guarded, { Host: null }, 'a=%0AHost:localhost'));

  it('is no proxy', async () => {
    const socket = await dial(daemon);
    socket.write(head(daemon, `CONNECT 127.0.0.1:${daemon.port}`));
    assert.equal(await socket.ended, '');
  });
});

describe('options', () => {
  it('shows the link with its token on a terminal', async () => {
    const sandbox = new Sandbox({ TONEWIRE_TOKEN: 'shown' });
    const script = `import os, pty, re, signal, sys
pid, terminal = pty.fork()
if not pid: os.execv(sys.argv[1], sys.argv[1:])
seen = b""
while not re.search(rb"http://.*\\n", seen): seen += os.read(terminal, 999)
os.kill(pid, signal.SIGKILL)
print(seen.decode())`;
    const args = ['-c', script, binary, 'serve', chart, '--port', '0'];
    assert.match((await sandbox.run(args, { program: 'python3' })).stdout, /:\d+\/#token=shown/);
  });

  it('takes TONEWIRE_TOKEN, whatever its punctuation', async (t) => {
    const token = 'a+b/c=&#%';
    const daemon = await startDaemon([chart], { env: { TONEWIRE_TOKEN: token } });
    t.after(() => daemon.stop());
    assert.equal(daemon.token, token);
    const link = new URL((await daemon.run(['url'])).stdout);
    assert.equal(new URLSearchParams(link.hash.slice(1)).get('token'), token);
    const route = `/metrics?token=${encodeURIComponent(token)}`;
    for (const each of [route, route.replace('%2B', '+')])
      assert.equal((await daemon.request(each, { token: null })).status, 200);
  });

  it('refuses a token that no header could carry', async () => {
    const end = await new Sandbox({ TONEWIRE_TOKEN: 'two words\n' }).run(['serve', chart, '--port', '0']);
    assert.equal(end.status, 2);
    assert.match(end.stderr, /TONEWIRE_TOKEN.*without spaces/);
    assert.doesNotMatch(end.stderr, /two words/);
  });

  it('listens on just the loopback that is named', { skip: !hasIpv6 && 'no IPv6' }, async () => {
    for (const [name, expected] of Object.entries({
      '::1': [loopback6],
      localhost: [loopback4, loopback6],
    })) {
      const daemon = await startDaemon([chart, '--listen', name]);
      assert.deepEqual(listening(daemon), expected);
      assert.equal((await daemon.run(['call', 'loop.status'])).status, 0);
      await daemon.stop();
    }
  });

  it('will not listen beyond loopback in the clear', async () => {
    for (const address of ['0.0.0.0', '::', '192.0.2.1']) {
      const end = await new Sandbox().run(['serve', chart, '--port', '0', '--listen', address]);
      assert.equal(end.status, 2);
      assert.match(end.stderr, /--tls-cert and --tls-key, or --behind-proxy/);
    }
  });

  it('lets the pages of an --allow-origin call it, with the token', async (t) => {
    const origin = 'https://tools.example.test';
    const daemon = await startDaemon([chart, '--allow-origin', origin]);
    t.after(() => daemon.stop());
    const asking = { origin, 'access-control-request-headers': 'authorization' };
    const { status, headers } = await daemon.request('/rpc', {
      method: 'OPTIONS',
      headers: asking,
      token: null,
    });
    assert.deepEqual(
      [status, headers['access-control-allow-origin'], headers['access-control-allow-headers']],
      [204, origin, 'authorization'],
    );
    const upgraded = (extra) => statusOf(daemon, head(daemon, 'GET /rpc', { ...upgrade, ...extra }));
    assert.equal(await upgraded({ Origin: origin }), 101);
    assert.equal(await upgraded({ Origin: origin, Authorization: null }), 401);
    assert.equal(await upgraded({ Origin: `${origin}:8443` }), 403);
  });

  it('answers to --allow-host names, and to their pages behind a proxy', async (t) => {
    const daemon = await startDaemon([chart, '--behind-proxy', '--allow-host', 'look.example.test']);
    t.after(() => daemon.stop());
    const status = (headers) => statusOf(daemon, head(daemon, 'GET /rpc', { ...upgrade, ...headers }));
    const Origin = 'https://look.example.test';
    assert.equal(await status({ Host: 'look.example.test', Origin }), 101);
    assert.equal(await status({ Origin }), 101);
    assert.equal(await status({ Host: 'other.example.test' }), 403);
    assert.equal(await status({ Origin: 'https://other.example.test' }), 403);
    assert.equal(await status({ Origin, Authorization: null }), 401);
  });
});

describe('TLS', () => {
  const sandbox = new Sandbox();
  const { cert, key, ca } = certificate(sandbox.folder, 'DNS:render.example.test,IP:127.0.0.1');
  const tls = (certFile, keyFile) => [chart, '--tls-cert', certFile, '--tls-key', keyFile];

  it('carries every kind of client', async (t) => {
    const daemon = await startDaemon(tls(cert, key), { sandbox, ca });
    t.after(() => daemon.stop());
    assert.match(daemon.url, /^https:/);
    const client = await daemon.connect();
    await client.call('frame.capture', { format: 'exr', binary: true });
    assert.deepEqual(await client.binary(), (await daemon.request('/capture.exr')).body);
    assert.equal((await daemon.request('/metrics', { token: null })).status, 401);
    assert.equal(
      (await daemon.request('/metrics', { headers: { host: 'render.example.test' } })).status,
      200,
    );
    assert.equal((await daemon.run(['call', 'loop.status'])).status, 0);
    const curl = ['-sS', '--http2', '--cacert', cert, `${daemon.url}/healthz`];
    assert.equal((await daemon.run(curl, { program: 'curl' })).stdout, 'ok\n');
    assert.ok(Number.isNaN(await statusOf(daemon, head(daemon, 'GET /healthz'))), 'plain HTTP is not served');

    // Only the instance file vouches for a self-signed certificate.
    const env = { TONEWIRE_TOKEN: daemon.token };
    assert.equal((await daemon.run(['call', 'loop.status', '--url', daemon.url], { env })).status, 1);
    const instance = fs.readFileSync(daemon.instanceFile, 'utf8');
    fs.writeFileSync(daemon.instanceFile, instance.replace(/(?<="fingerprint":\s*")[^"]{8}/, 'AAAAAAAA'));
    assert.equal((await daemon.run(['call', 'loop.status'])).status, 1);
  });

  it('says what is wrong with a certificate or a key', async () => {
    const other = certificate(sandbox.folder, 'DNS:other.test', 'other');
    for (const [args, message] of [
      [tls('missing.pem', key), /missing\.pem.*No such file/],
      [tls(key, key), /not a usable PEM certificate/],
      [tls(cert, cert), /not a PEM private key/],
      [tls(cert, other.key), /not the key of the certificate/],
      [[chart, '--tls-cert', cert], /both --tls-cert and --tls-key/],
    ]) {
      const end = await sandbox.run(['serve', '--port', '0', ...args]);
      assert.notEqual(end.status, 0);
      assert.match(end.stderr, message);
    }
  });
});
