// MCP, driven by the official clients of both eras over both transports, and by the conformance suite.
import './support/node18.mjs';
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import * as modern from '@modelcontextprotocol/client';
import { StdioClientTransport as ModernStdio } from '@modelcontextprotocol/client/stdio';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { readPng } from './support/checked.mjs';
import { binary, chart, repository, Sandbox, startDaemon, until } from './support/daemon.mjs';

const daemon = await startDaemon([
  'chart',
  '--size',
  '64x36',
  '--set',
  'taa.jitter_samples=2',
  '--set',
  'taa.blend=0.7',
]);
const watcher = await daemon.connect();
await watcher.call('events.subscribe', { topics: ['params', 'activity', 'progress'] });
after(() => daemon.stop());

const eras = {
  '2025-11-25': { Client, Http: StreamableHTTPClientTransport, Stdio: StdioClientTransport },
  '2026-07-28': {
    Client: modern.Client,
    Http: modern.StreamableHTTPClientTransport,
    Stdio: ModernStdio,
    options: { versionNegotiation: { mode: { pin: '2026-07-28' } } },
  },
};

async function connect(t, version, transport, { args = [], sandbox = daemon.sandbox } = {}) {
  const era = eras[version];
  const client = new era.Client({ name: 'agent-x', version: '1' }, era.options);
  const headers = { authorization: `Bearer ${daemon.token}` };
  const { cwd, env } = sandbox;
  await client.connect(
    transport === 'http'
      ? new era.Http(new URL(`${daemon.url}/mcp`), { requestInit: { headers } })
      : new era.Stdio({ command: binary, args: ['mcp', ...args], cwd, env, stderr: 'ignore' }),
  );
  t.after(() => client.close());
  client.use = (name, args, options) =>
    client.callTool({ name, arguments: args }, ...(era.options ? [options] : [undefined, options]));
  return client;
}

function findings(result) {
  assert.ok(!result.isError, result.content[0].text);
  return JSON.parse(result.content.at(-1).text);
}

const request = (id, method, params) => JSON.stringify({ jsonrpc: '2.0', id, method, params });
const endless = { samples: 4096, size: '640x360' };

for (const [version, transport] of Object.keys(eras).flatMap((era) => [
  [era, 'http'],
  [era, 'stdio'],
])) {
  test(`${version} over ${transport}: tools, pictures, errors, progress and cancellation`, async (t) => {
    await daemon.call('params.reset', { names: ['exposure'] });
    watcher.notifications.length = 0;
    const client = await connect(t, version, transport);
    assert.match(client.getInstructions(), /set_params/);
    const { tools } = await client.listTools();
    assert.ok(
      tools.length <= 16 && JSON.stringify({ tools }).length <= 16000,
      `${JSON.stringify({ tools }).length}`,
    );
    const hint = (name) => tools.find((tool) => tool.name === name).annotations.readOnlyHint;
    assert.deepEqual([hint('capture'), hint('set_params'), hint('tune')], [true, false, false]);

    const { revision } = findings(await client.use('set_params', { values: { 'exposure.ev': 1 } }));
    assert.match(
      (await watcher.notification('event.params', (event) => event.revision === revision)).author,
      /^agent-x/,
    );
    const picture = await client.use('capture', {});
    assert.deepEqual([picture.content[0].mimeType, picture.structuredContent], ['image/png', undefined]);
    assert.equal(readPng(picture.content[0].data).width, 64);
    const said = findings(picture);
    assert.deepEqual([said.revision, said.converged, said.stats.exposure], [revision, true, 2]);

    const mistake = await client.use('set_params', { values: { 'exposure.ev': 99 } });
    assert.ok(mistake.isError);
    assert.match(mistake.content[0].text, /exposure\.ev.*-16.*16/);
    await assert.rejects(client.use('captur', {}), { code: -32602, message: /did you mean "capture"/ });

    const stop = new AbortController();
    const heard = [];
    const onprogress = ({ progress }) => heard.push(progress) === 2 && stop.abort();
    await assert.rejects(client.use('capture', endless, { onprogress, signal: stop.signal }));
    assert.ok(heard[1] > heard[0]);
    await watcher.notification('event.activity', ({ error }) => error === 'cancelled');
  });
}

test('every tool answers', async (t) => {
  const client = await connect(t, '2026-07-28', 'http');
  const uses = {
    list_params: { names: ['taa'] },
    set_params: { values: { 'grade.tint': 0.1 } },
    undo: {},
    load_preset: { name: 'default' },
    save_preset: { name: 'agent' },
    list_scenes: {},
    load_scene: { source: 'chart' },
    set_camera: { dolly: 1.1 },
    capture: { region: [0, 0, 8, 8] },
    probe: { x: 1, y: 1 },
    stats: {},
    compare: { a: { 'exposure.ev': -1 } },
    sweep: { values: { 'exposure.ev': [0, 1] } },
    measure_quality: { frames: 2, samples: 2 },
    tune: {
      parameters: { 'exposure.ev': null },
      objective: { type: 'stats', goals: { 'luma.mean': 0.4 } },
      budget: 4,
    },
    get_timing: {},
  };
  assert.deepEqual(
    (await client.listTools()).tools.map(({ name }) => name),
    Object.keys(uses),
  );
  for (const [name, args] of Object.entries(uses)) {
    const result = await client.use(name, args);
    assert.ok(JSON.stringify(findings(result)).length < 4000, name);
    assert.equal(result.content[0].type === 'image', ['capture', 'compare', 'sweep'].includes(name), name);
  }
});

test('the recipes in docs/agents.md run, made smaller, and its table has every tool', async (t) => {
  const page = fs.readFileSync(path.join(repository, 'docs/agents.md'), 'utf8');
  const sandbox = new Sandbox();
  const client = await connect(t, '2025-11-25', 'stdio', { args: ['roads', '--size', '64x36'], sandbox });
  for (const { name } of (await client.listTools()).tools) assert.ok(page.includes(`\`${name}\``), name);
  await client.use('capture', { path: 'reference.png', set: { 'grade.saturation': 0.5 } });
  const steps = [...page.matchAll(/^(\w+) +(\{.*(?:\n .*)*)/gm)];
  assert.equal(steps.length, 11);
  let values;
  for (const [, name, template] of steps) {
    const text = template.replace('VALUES', JSON.stringify(values));
    const smaller = text.includes('"size"') && {
      size: '64x36',
      samples: 2,
      ...(name === 'tune' && { budget: 2 }),
    };
    const found = findings(await client.use(name, { ...JSON.parse(text), ...smaller }));
    values = found.values ?? values;
    if (text.includes('"a": "reference.png"')) assert.ok(found.flip_mean < 0.01);
  }
});

test('an agent gets rounded figures, exact values, and a sweep as a table', async (t) => {
  const client = await connect(t, '2025-11-25', 'http');
  const values = { 'exposure.ev': [-1.23456, 1], 'tonemap.operator': ['aces', 'agx'] };
  const [heading, ...rows] = findings(await client.use('sweep', { values })).table;
  const { cells } = await daemon.call('frame.sweep', { values });
  assert.equal(rows.length, 4);
  for (const [i, { values, stats }] of cells.entries()) {
    const row = Object.fromEntries(heading.map((name, column) => [name, rows[i][column]]));
    for (const name of Object.keys(values)) assert.equal(row[name], values[name]);
    assert.ok(
      Math.abs(row['luma.p99'] - stats.luma.p99) <= 1e-4 &&
        Math.abs(row['mean.b'] - stats.mean_rgb[2]) <= 1e-4,
    );
  }
  assert.match(`${findings(await client.use('stats', {})).luma.mean}`, /^0\.0*\d{1,4}$/);
  const tuned = await client.use('tune', {
    parameters: { 'exposure.ev': [1.23456, 2] },
    objective: { type: 'stats', goals: { 'luma.mean': 0 } },
    budget: 1,
  });
  assert.equal(findings(tuned).values['exposure.ev'], 1.23456);
});

test('a picture is shrunk in linear light', async (t) => {
  const sandbox = new Sandbox();
  const pattern = '--pattern checker:width=1:height=1 2048x16 3 -o checks.exr';
  assert.equal((await sandbox.run(pattern.split(' '), { program: 'oiiotool' })).status, 0);
  const client = await connect(t, '2026-07-28', 'stdio', {
    args: ['checks.exr', '--preset', 'neutral'],
    sandbox,
  });
  const picture = await client.use('capture', {});
  const { width, pixels } = readPng(picture.content[0].data);
  assert.deepEqual([width, findings(picture).source_width], [1024, 2048]);
  const mean = pixels.reduce((sum, value) => sum + value) / pixels.length;
  assert.equal(Math.round(mean), 188, 'half the light is 188, not 128');
});

test("the tool list keeps its budget with a pass's parameters, and each tool explains `set`", async (t) => {
  const sandbox = new Sandbox();
  const knobs = Array.from(
    { length: 30 },
    (_, i) => `#pragma tonewire rgb a_long_name_${i} = 1, 1, 1 [0, 2]`,
  );
  const pass = [
    '#pragma tonewire place after_tonemap',
    ...knobs,
    'vec4 shade(vec2 uv) { return tw_color(uv); }',
  ];
  fs.writeFileSync(path.join(sandbox.cwd, 'knobs.glsl'), pass.join('\n'));
  const client = await connect(t, '2025-11-25', 'stdio', { args: [chart, '--pass', 'knobs.glsl'], sandbox });
  await until(async () => !(await client.use('list_params', { names: ['knobs'] })).isError);
  const { tools } = await client.listTools();
  assert.ok(JSON.stringify({ tools }).length <= 16000);
  const listed = tools.find(({ name }) => name === 'set_params').inputSchema.properties.values.properties;
  assert.ok(listed['exposure.ev'] && listed['output.dither']);
  for (const { name, inputSchema } of tools)
    assert.ok(inputSchema.properties.set?.description ?? !inputSchema.properties.set, name);
});

test('with a source it runs a daemon of its own, and keeps pictures small', async (t) => {
  const args = [chart, '--size', '1600x900', '--set', 'output.grain=0.2', '--set', 'bloom.enabled=false'];
  const client = await connect(t, '2025-11-25', 'stdio', { args });
  const picture = await client.use('capture', {});
  assert.deepEqual([findings(picture).width, picture.content[0].mimeType], [1024, 'image/jpeg']);
  assert.ok(JSON.stringify(picture).length < 700_000);
  const saved = findings(await client.use('capture', { path: 'whole.png' }));
  assert.equal(fs.readFileSync(saved.path).readUInt32BE(16), 1600);
  assert.equal((await daemon.call('loop.status')).width, 64);
});

test("an agent joins a lasting daemon, and another agent's only by its port", async (t) => {
  const sandbox = new Sandbox();
  const scene = async (client) => findings(await client.use('list_scenes', {})).current.name;
  const join = (...args) => connect(t, '2025-11-25', 'stdio', { args, sandbox });
  await scene(await join(chart));
  const { port } = new URL((await sandbox.run(['url'])).stdout);
  assert.equal(await scene(await join('--port', port)), chart);
  const apart = await join();
  assert.equal(await scene(apart), 'courtyard');
  await apart.close();

  const lasting = await startDaemon(['tunnel', '--size', '16x9', '--paused'], { sandbox });
  await scene(await join(chart));
  const joined = await join();
  assert.equal(await scene(joined), 'tunnel');
  await lasting.stop();
});

test('--read-only hides and refuses what changes state, even on a daemon that allows it', async (t) => {
  const client = await connect(t, '2025-11-25', 'stdio', { args: ['--read-only'] });
  const { tools } = await client.listTools();
  assert.ok(tools.length > 5 && tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.match(
    (await client.use('set_params', { values: { 'exposure.ev': 3 } })).content[0].text,
    /read-only/,
  );
  assert.ok((await client.use('capture', { path: 'a.png' })).isError);
});

test('stdout has only protocol, and a pipe is answered to its end', async () => {
  const lines = [
    request(1, 'initialize', { protocolVersion: '1999-01-01', capabilities: {}, clientInfo: { name: 'sh' } }),
    request(undefined, 'notifications/initialized'),
    '\r',
    '{nonsense',
    'x'.repeat(3 << 20),
    request(3, 'ping').padStart(1 << 20),
    request(4, 'ping').padStart((1 << 20) + 1),
    request(2, 'tools/call', { name: 'capture' }),
  ];
  const { status, stdout } = await new Sandbox().run(['mcp', chart], { input: lines.join('\n') });
  const answers = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  assert.deepEqual([status, answers.length], [0, 6]);
  assert.deepEqual(answers.find(({ id }) => id === 3).result, {});
  assert.equal(answers.filter(({ error }) => /1 MiB/.test(error?.message)).length, 2);
  assert.equal(answers.find(({ id }) => id === 1).result.protocolVersion, '2025-11-25');
  assert.equal(answers.find(({ id }) => id === 2).result.content[0].type, 'image');
});

test('long work ends with the input, and a daemon that ends takes its bridge along', async () => {
  const other = await startDaemon(['chart', '--size', '64x36']);
  const search = request(1, 'tools/call', {
    name: 'measure_quality',
    arguments: { frames: 120, samples: 1024 },
  });
  assert.deepEqual(await other.run(['mcp'], { input: search }), {
    status: 0,
    signal: null,
    stdout: '',
    stderr: '',
  });
  const bridge = other.sandbox.spawn(['mcp']);
  bridge.stdin.write(`${request(1, 'ping')}\n`);
  await until(() => bridge.out);
  await other.stop();
  assert.equal((await bridge.ended).status, 1);
});

test('stateless requests over HTTP are held to their headers', async () => {
  const ask = async (method, { version = '2026-07-28', headers, meta, params } = {}) => {
    const prefix = 'io.modelcontextprotocol/';
    const _meta = { [`${prefix}protocolVersion`]: version, [`${prefix}clientCapabilities`]: {}, ...meta };
    const { status, json } = await daemon.request('/mcp', {
      body: request(1, method, { ...params, _meta }),
      headers: { 'mcp-protocol-version': version, 'mcp-method': method, ...headers },
    });
    return [status, json.error?.code ?? json.result.resultType];
  };
  const params = { name: 'get_timing' };
  assert.deepEqual(await ask('server/discover'), [200, 'complete']);
  assert.deepEqual(
    await ask('tools/call', { params, headers: { 'mcp-name': `=?base64?${btoa('get_timing')}?=` } }),
    [200, 'complete'],
  );
  assert.deepEqual(await ask('tools/call', { params }), [400, -32020]);
  assert.deepEqual(await ask('tools/list', { headers: { 'mcp-method': 'tools/call' } }), [400, -32020]);
  assert.deepEqual(
    await ask('tools/list', { headers: { 'mcp-protocol-version': '2025-11-25' } }),
    [400, -32020],
  );
  assert.deepEqual(await ask('tools/list', { version: '2099-01-01' }), [400, -32022]);
  assert.deepEqual(
    await ask('tools/list', { meta: { 'io.modelcontextprotocol/clientCapabilities': undefined } }),
    [400, -32602],
  );
  assert.deepEqual(await ask('ping'), [404, -32601]);
  assert.equal(
    (await daemon.request('/mcp', { body: request(undefined, 'notifications/initialized') })).status,
    202,
  );
  assert.equal((await daemon.request('/mcp', { body: '{' })).status, 400);
  assert.equal((await daemon.request('/mcp')).status, 405);
});

// The others need the suite's own test tools, or capabilities that Tonewire does not declare.
const scenarios = [
  'server-initialize',
  'ping',
  'tools-list',
  'server-sse-multiple-streams',
  'dns-rebinding-protection',
];

for (const scenario of scenarios) {
  test(`conformance: ${scenario}`, async () => {
    const shim = path.join(repository, 'tests/e2e/support/node18.mjs');
    const suite = path.join(repository, 'node_modules/@modelcontextprotocol/conformance/dist/index.js');
    const url = `${daemon.url}/mcp?token=${daemon.token}`;
    const args = [
      '--import',
      shim,
      '--experimental-loader',
      shim,
      suite,
      'server',
      '--url',
      url,
      '--scenario',
      scenario,
    ];
    const { status, stdout, stderr } = await daemon.run(args, { program: process.execPath });
    assert.equal(status, 0, stdout + stderr.slice(-2000));
    assert.match(stdout, /Passed: ([1-9]\d*)\/\1, 0 failed/);
  });
}
