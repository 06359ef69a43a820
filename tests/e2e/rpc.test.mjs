// JSON-RPC's envelope, the control methods, their order, and events.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { JSONRPCClient } from 'json-rpc-2.0';
import WebSocket from 'ws';
import { checked, openrpc, refused } from './support/checked.mjs';
import { chart, startDaemon, until } from './support/daemon.mjs';

const daemon = checked(
  await startDaemon(['chart', '--size', '64x36', '--paused', '--root', path.dirname(chart)]),
);
const client = checked(await daemon.connect());
after(() => daemon.stop());
beforeEach(() => client.call('params.reset'));

const post = (body) =>
  daemon.request('/rpc', { body: typeof body === 'string' ? body : JSON.stringify(body) });
const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const set = (values, more) => client.call('params.set', { values, ...more });
const get = async (name) => (await client.call('params.get', { names: [name] })).values[name];
const endless = { samples: 4096, size: '640x360' };

test('curl and the json-rpc-2.0 package are served', async () => {
  const body = JSON.stringify(request(7, 'params.set', { values: { 'exposure.ev': 1.25 } }));
  const header = `Authorization: Bearer ${daemon.token}`;
  const curl = await daemon.run(['-sS', '-H', header, '-d', body, `${daemon.url}/rpc`], { program: 'curl' });
  assert.equal(JSON.parse(curl.stdout).id, 7);

  const socket = new WebSocket(`${daemon.url.replace('http', 'ws')}/rpc?token=${daemon.token}`);
  await once(socket, 'open');
  const theirs = new JSONRPCClient((message) => socket.send(JSON.stringify(message)));
  socket.on('message', (text) => theirs.receive(JSON.parse(text)));
  assert.equal((await theirs.request('params.get')).values['exposure.ev'], 1.25);
  await assert.rejects(theirs.request('params.sett'), { code: -32601, message: /did you mean "params.set"/ });
  const batch = await theirs.requestAdvanced([request(1, 'loop.status'), request(2, 'params.undo')]);
  assert.deepEqual(
    batch.map(({ id, error }) => [id, error]),
    [
      [1, undefined],
      [2, undefined],
    ],
  );
  socket.close();
});

test('an id comes back as it was spelled', async () => {
  const ids = [
    '0',
    '-1',
    '1.50',
    '1e3',
    '9007199254740993',
    '123456789012345678901234567890',
    'null',
    '""',
    '"a\\",}\\u00e9"',
  ];
  for (const id of ids) {
    const body = `{"params": {"names": ["taa"]}, "method": "params.get", "id" :\n ${id} , "jsonrpc": "2.0"}`;
    assert.ok((await post(body)).text.startsWith(`{"jsonrpc":"2.0","id":${id},"result":`), id);
  }
  const { text } = await post(` [[1, {"id": 2}], ${ids.map((id) => `{"id":${id}}`)}]`);
  assert.deepEqual(
    [...text.matchAll(/"2.0","id":(.*?),"error"/g)].map((match) => match[1]),
    ['null', ...ids],
  );
});

test('malformed messages get the codes of the specification', async () => {
  const cases = [
    ['', -32700],
    ['{"jsonrpc": "2.0", "method": "loop.status", "id": 1', -32700],
    ['{"jsonrpc": "2.0", "method": "loop.status", "id": 1} x', -32700],
    ['{"jsonrpc": "2.0", "method": "loop.status", "id": 1, "id": 2}', -32700],
    ['[]', -32600],
    ['3', -32600],
    ['{"jsonrpc": "2.0", "method": 1, "params": "bar"}', -32600],
    ['{"jsonrpc": "2.0", "method": "loop.status", "id": {}}', -32600],
    ['{"method": "loop.status", "id": 1}', -32600, 1],
    ['{"jsonrpc": "2.0", "method": "loop.status", "params": 3, "id": 1}', -32600, 1],
    ['{"jsonrpc": "2.0", "method": "nothing", "id": "1"}', -32601, '1'],
    ['{"jsonrpc": "2.0", "method": "loop.seek", "params": [3], "id": 1}', -32602, 1],
  ];
  for (const [body, code, id = null] of cases) {
    const { json } = await post(body);
    assert.deepEqual([json.error.code, json.id, 'result' in json], [code, id, false], body);
  }
});

test('notifications take effect and get no answer, even when they fail', async () => {
  const change = request(undefined, 'params.set', { values: { 'exposure.ev': 2 } });
  for (const body of [change, [change, request(undefined, 'nothing'), request(undefined, 'params.set')]]) {
    const { status, text } = await post(body);
    assert.deepEqual([status, text], [204, '']);
  }
  const { json } = await post([request(undefined, 'nothing'), request('a', 'params.get'), 1]);
  assert.equal(json.length, 2);
  assert.equal(json[0].result.values['exposure.ev'], 2);
  assert.equal(json[1].error.code, -32600);
});

test('every method refuses unknown fields, wrong types and values out of range, by name', async () => {
  const { revision } = await client.call('loop.status');
  for (const method of openrpc.methods) {
    await refused(client.call(method.name, { no_such_field: 1 }), 'invalid', /unknown field "no_such_field"/);
    for (const { name, schema, required } of method.params) {
      const wrong = [null, schema.type === 'boolean' ? 'true' : true];
      if ('maximum' in schema) wrong.push(schema.minimum - 1, schema.maximum + 1);
      if (schema.type === 'integer') wrong.push(1.5);
      if (schema.enum) wrong.push('none of them');
      if (schema.minItems) wrong.push([1]);
      for (const value of wrong) {
        const error = await refused(client.call(method.name, { [name]: value }), 'invalid', / must be /);
        assert.equal(error.data.field, name);
      }
      if (required) await refused(client.call(method.name, {}), 'invalid', / is missing; it must be /);
    }
  }
  assert.equal((await client.call('loop.status')).revision, revision);
  await refused(client.call('frame.capture', { fromat: 'png' }), 'invalid', /did you mean "format"/);
  await refused(
    client.call('frame.capture', { format: 'jpg' }),
    'invalid',
    /png, jpeg, exr.*did you mean "jpeg"/,
  );
  await refused(
    client.call('frame.capture', { camera: { up: [0, 'a', 0] } }),
    'invalid',
    /^camera\.up\[1\] must/,
  );
});

test('a request of the wrong shape is told the right one', async () => {
  const cases = [
    ['params.set', { 'exposure.ev': 1 }, /"values" is missing.*\{"exposure.ev": 1.5\}/],
    ['params.set', { vaules: {} }, /did you mean "values"/],
    ['frame.sweep', { params: {} }, /"values" is missing.*Lists, such as/],
    ['frame.stats', { region: { x: 0 } }, /\[x, y, width, height\]/],
    ['frame.stats', { camera: 'still' }, /an object \(name, position/],
    ['tune.run', { parameters: [{ name: 'exposure.ev' }] }, /\{"exposure.ev": \[-3, 3\]\}/],
    ['tune.run', { parameters: ['exposure.ev'], objective: 'stats' }, /\{"type": "stats", "goals"/],
  ];
  for (const [method, params, message] of cases)
    await refused(client.call(method, params), 'invalid', message);
});

test('a set is all or nothing, and a refusal says which value and why', async () => {
  const { revision } = await client.call('params.get');
  const error = await refused(set({ 'exposure.ev': 1, 'taa.blend': 7 }), 'invalid', /taa\.blend.*0\.01.*1/);
  assert.equal(error.data.field, 'taa.blend');
  await refused(set({ 'exposure.eve': 1 }), 'invalid', /did you mean "exposure.ev"/);
  await refused(set({ 'exposure.ev': 1, 'lut.file': 'missing.cube' }), 'not_found', /missing\.cube/);
  await refused(set({ 'exposure.ev': 1 }, { if_revision: revision + 1 }), 'conflict');
  await refused(set({ [`x${'é'.repeat(400)}`]: 1 }), 'invalid');
  assert.deepEqual(await client.call('params.get', { names: ['exposure.ev'] }), {
    revision,
    values: { 'exposure.ev': 0 },
  });
  assert.equal((await set({ 'exposure.ev': 0.1 }, { if_revision: revision })).revision, revision + 1);
  assert.equal(await get('exposure.ev'), 0.1);
});

test('params.list describes each control, and names may be groups', async () => {
  const { params } = await client.call('params.list');
  const row = (name) => params.find((each) => each.name === name);
  assert.deepEqual(
    [row('bloom.enabled').bypass, row('taa.mode').bypass, row('taa.blend').bypass],
    [false, 'off', undefined],
  );
  assert.deepEqual(row('render.msaa').choices, [1, 2, 4, 8]);
  assert.deepEqual(
    [row('taa.blend').min, row('taa.blend').group, row('taa.blend').stage],
    [0.01, 'taa', 'taa'],
  );
  await set({ 'lut.strength': 0.5, 'exposure.ev': 1 });
  const changed = (await client.call('params.list', { changed: true })).params;
  assert.deepEqual(
    changed.map(({ name }) => name),
    ['exposure.ev', 'lut.strength'],
  );
  await client.call('params.reset', { names: ['lut'] });
  const { values } = await client.call('params.get', { names: ['lut', 'exposure.ev'] });
  assert.deepEqual(values, { 'exposure.ev': 1, 'lut.file': '', 'lut.strength': 1 });
  await refused(client.call('params.get', { names: ['lutt.file'] }), 'invalid', /did you mean "lut.file"/);
});

test('a drag is one undo step, and history is shared', async () => {
  for (const [ev, gesture] of [
    [1, 1],
    [2, 1],
    [3, 1],
    [4, 2],
    [5, 2],
  ])
    await set({ 'exposure.ev': ev }, { gesture });
  const seen = [];
  for (const method of ['params.undo', 'params.undo', 'params.redo']) {
    await daemon.call(method);
    seen.push(await get('exposure.ev'));
  }
  assert.deepEqual(seen, [3, 0, 3]);
});

test('presets are saved, listed, loaded by name or inline, and deleted', async () => {
  await set({ 'grade.contrast': 1.3 });
  await client.call('presets.save', { name: 'mine' });
  await refused(client.call('presets.save', { name: 'mine' }), 'conflict');
  await refused(client.call('presets.save', { name: '../mine' }), 'invalid');
  assert.ok(
    (await client.call('presets.list')).presets.some(({ name, builtin }) => name === 'mine' && !builtin),
  );
  await client.call('presets.load', { preset: { tonewire_preset: 1, params: { 'exposure.ev': 1.5 } } });
  assert.deepEqual([await get('exposure.ev'), await get('grade.contrast')], [1.5, 1]);
  await client.call('presets.load', { name: 'mine' });
  assert.deepEqual([await get('exposure.ev'), await get('grade.contrast')], [0, 1.3]);
  await client.call('presets.delete', { name: 'mine' });
  await refused(client.call('presets.delete', { name: 'mine' }), 'not_found');
  await refused(client.call('presets.load', {}), 'invalid', /either name or preset/);
});

test('the loop, the size, the camera and the source are steered', async () => {
  assert.equal((await client.call('loop.seek', { frame: 10 })).frame, 10);
  assert.equal((await client.call('loop.step', { frames: 3 })).frame, 13);
  assert.equal((await client.call('loop.resume')).paused, false);
  assert.equal((await client.call('loop.pause')).paused, true);
  assert.equal((await client.call('output.resize', { size: '48x27' })).width, 48);
  assert.equal((await client.call('output.resize', { width: 64, height: 36 })).height, 36);
  await refused(client.call('output.resize', { width: 64 }), 'invalid');

  const before = await client.call('camera.get');
  const moved = await client.call('camera.set', { orbit: [20, 0] });
  assert.notDeepEqual(moved.position, before.position);
  assert.deepEqual((await client.call('camera.set', { name: before.name })).position, before.position);

  await refused(
    client.call('scene.load', { source: path.join(path.dirname(chart), 'missing.glb') }),
    'not_found',
  );
  assert.equal((await client.call('scene.list')).current.name, 'chart');
  assert.equal((await client.call('scene.load', { source: chart })).current.kind, 'picture');
  await refused(client.call('camera.get'), 'unsupported', /no camera/);
  await client.call('scene.load', { source: 'chart' });
});

test("a cancelled step takes back its own frames, and not another client's", async () => {
  const [first, second] = [await daemon.connect(), await daemon.connect()];
  for (const [id, stepper] of Object.entries({ first, second })) {
    const { revision } = await client.call('loop.status');
    stepper.socket.send(JSON.stringify(request(id, 'loop.step', { frames: 100000 })));
    await until(async () => (await client.call('loop.status')).revision > revision);
  }
  await first.call('request.cancel', { id: 'first' });
  await until(() => first.notifications.length);
  const { frame } = await client.call('loop.status');
  await until(async () => (await client.call('loop.status')).frame > frame + 5, 'more steps', 10_000);
  assert.deepEqual(second.notifications, []);

  await second.call('request.cancel', { id: 'second' });
  await until(() => second.notifications.length);
  const stopped = await client.call('loop.status');
  assert.equal((await client.call('loop.step')).frame, stopped.frame + 1);
  await Promise.all([first.close(), second.close()]);
});

test('timings come as a table, a trace and metrics', async () => {
  await client.call('loop.step', { frames: 2 });
  const { passes } = await client.call('timing.get');
  assert.ok(passes.find(({ name }) => name === 'bloom').gpu_ms.max > 0);
  const { traceEvents } = await client.call('timing.trace');
  assert.ok(traceEvents.some(({ name }) => name === 'bloom'));
  for (const [i, event] of traceEvents.slice(1).entries())
    assert.ok(event.ts > traceEvents[i].ts + traceEvents[i].dur - 0.01);
  const { text } = await daemon.request('/metrics');
  assert.match(text, /^tonewire_pass_seconds\{pass="bloom",statistic="p95"\} [\d.e-]+$/m);
  for (const line of text.trimEnd().split('\n'))
    assert.match(line, /^(# (HELP|TYPE) \w+ .+|\w+(\{.+\})? [\d.e+-]+)$/);
});

test('a slow change holds back what follows, and an exact request keeps its place', async () => {
  const strip = path.join(path.dirname(chart), 'warm-strip32.png');
  const [, loaded, , status, , stats] = await Promise.all([
    set({ 'lut.file': strip }),
    get('lut.file'),
    client.call('loop.step', { frames: 5 }).then(({ frame }) => frame),
    client.call('loop.status'),
    set({ 'exposure.ev': 1 }),
    client.call('frame.stats', { frame: 0 }),
    set({ 'exposure.ev': 3 }),
  ]);
  assert.equal(path.basename(loaded), 'warm-strip32.png');
  assert.equal(status.frame, (await client.call('loop.status')).frame);
  assert.equal(stats.exposure, 2);
});

test('long work reports progress, keeps nobody waiting, and can be cancelled', async () => {
  const other = checked(await daemon.connect());
  await other.call('events.subscribe', { topics: ['progress'] });
  for (const id of ['one', 'two', 'queued'])
    other.socket.send(JSON.stringify(request(id, 'frame.stats', endless)));
  await other.notification('event.progress', ({ id, total }) => id === 'one' && total >= 4096);
  await other.call('params.set', { values: { 'exposure.ev': 1 } });
  assert.equal((await other.call('frame.stats', { frame: 0 })).exposure, 2);
  for (const id of ['queued', 'one', 'two']) {
    assert.deepEqual(await other.call('request.cancel', { id }), { found: true });
    assert.equal(
      (await until(() => other.notifications.find((each) => each.id === id))).error.data.id,
      'cancelled',
    );
  }
  assert.deepEqual(await other.call('request.cancel', { id: 'one' }), { found: false });
  await other.close();
});

test('a cancellation tells large ids apart', async () => {
  const other = await daemon.connect();
  const id = Number.MAX_SAFE_INTEGER;
  other.socket.send(JSON.stringify(request(id, 'frame.stats', endless)));
  assert.deepEqual(await other.call('request.cancel', { id: id - 1 }), { found: false });
  assert.deepEqual(await other.call('request.cancel', { id }), { found: true });
  await other.close();
});

test('work ends when its client leaves', async () => {
  const [leaver, watcher] = [await daemon.connect(), checked(await daemon.connect())];
  await watcher.call('events.subscribe', { topics: ['progress', 'activity'] });
  leaver.notify('frame.capture', endless);
  await watcher.notification('event.progress');
  await leaver.close();
  assert.equal((await watcher.notification('event.activity')).error, 'cancelled');
  await watcher.close();
});

test('events say who changed what, to those who asked', async () => {
  const [watcher, deaf] = [checked(await daemon.connect()), await daemon.connect()];
  const { author } = await client.call('session.identify', { name: 'colourist' });
  assert.match(author, /^colourist \d+$/);
  assert.ok((await watcher.call('events.subscribe')).topics.includes('params'));

  const { revision } = await set({ 'exposure.ev': 1, 'grade.tint': 0 });
  const change = await watcher.notification('event.params');
  assert.deepEqual([change.author, change.revision, change.values], [author, revision, { 'exposure.ev': 1 }]);
  await post([request(1, 'session.identify', { name: 'script' }), request(2, 'params.undo')]);
  const undone = await watcher.notification('event.params');
  assert.deepEqual([undone.author, undone.action], ['script', 'undo']);

  const causes = [
    ['camera.set', { dolly: 0.9 }, 'event.camera'],
    ['loop.step', {}, 'event.loop'],
    ['scene.load', { source: 'chart' }, 'event.scene'],
    ['presets.save', { name: 'heard' }, 'event.presets'],
    ['frame.capture', {}, 'event.activity'],
  ];
  for (const [method, params, event] of causes) {
    await client.call(method, params);
    await watcher.notification(event, (each) => each.author === author);
  }
  assert.ok((await watcher.notification('event.timing')).passes.length > 0);

  assert.deepEqual(await watcher.call('events.unsubscribe'), { topics: [] });
  watcher.notifications.length = 0;
  await set({ 'exposure.ev': 2 });
  await Promise.all([watcher.call('loop.status'), deaf.call('loop.status')]);
  assert.deepEqual([watcher.notifications, deaf.notifications], [[], []]);
  await refused(daemon.call('events.subscribe'), 'unsupported', /WebSocket/);
});

test('a read-only daemon looks, and changes and writes nothing', async (t) => {
  const guarded = await startDaemon([chart, '--read-only']);
  t.after(() => guarded.stop());
  for (const { name } of openrpc.methods.filter((method) => method['x-changes-state']))
    await refused(guarded.call(name), 'denied', /read-only/);
  await refused(guarded.call('frame.capture', { path: 'a.png' }), 'denied');
  await refused(guarded.call('grade.export', { path: 'a.cube' }), 'denied');
  const objective = { type: 'stats', goals: { 'luma.mean': 0.5 } };
  await refused(guarded.call('tune.run', { parameters: ['exposure.ev'], objective, apply: true }), 'denied');
  assert.equal((await guarded.request('/upload?name=a.cube', { body: 'x' })).status, 403);
  assert.equal((await guarded.call('frame.stats', { set: { 'exposure.ev': 1 } })).exposure, 2);
  assert.deepEqual(fs.readdirSync(guarded.cwd), []);
});

test('system.info says where a pass does not compile, until it is mended', async (t) => {
  const file = path.join(daemon.cwd, 'tint.glsl');
  const save = (body) =>
    fs.writeFileSync(
      file,
      `#pragma tonewire place after_tonemap\nvec4 shade(vec2 uv) {\n  return ${body};\n}\n`,
    );
  save('vec4(1.0)');
  const own = checked(await startDaemon([chart, '--size', '32x18', '--pass', file]));
  t.after(() => own.stop());
  const errors = async () => (await own.call('system.info')).pass_errors;
  const white = async () => (await own.call('frame.stats')).luma.mean > 0.99;
  assert.deepEqual([await white(), await errors()], [true, []]);
  assert.deepEqual((await own.call('system.info')).passes, [file]);

  save('no_such_colour');
  assert.match(
    await until(async () => (await errors()).find((text) => text.includes('no_such_colour'))),
    /tint\.glsl:3/,
  );
  assert.ok(await white(), 'the last good version keeps running');
  save('tw_color(uv)');
  await until(async () => (await errors()).length === 0);
  assert.ok(!(await white()));
});
