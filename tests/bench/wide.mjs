// Times what nobody has tuned on, to show whatever is out of line or grows faster than its work.
// Usage: node wide.mjs methods|sizes|clients|commands|meshes|effects
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { chart, startDaemon } from '../e2e/support/daemon.mjs';
import { rpc } from '../e2e/support/sockets.mjs';
import { figure, printTable } from './table.mjs';
import { now, percentile, sample } from './timing.mjs';

const SIZES = ['64x64', '777x333', '1920x1080', '3840x2160', '7680x4320'];

const daemon = await startDaemon(['roads', '--paused', '--size', '160x90']);
const socket = await daemon.connect();
const agent = new http.Agent({ keepAlive: true });
const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };

async function post(route, method, params) {
  const { error, result } = (await daemon.request(route, { body: rpc(method, params), headers, agent })).json;
  if (error || result.isError) throw new Error(`${method}: ${JSON.stringify(error ?? result)}`);
}

async function cli(args, { status = 0, input } = {}) {
  const end = await daemon.run(args, { input });
  if (end.status !== status) throw new Error(`${args.join(' ')}: ${end.stderr}`);
}

/** The median in ms, after one run that may compile shaders. */
async function median(work, prelude) {
  await prelude?.();
  await work(1);
  return (await sample(200, 200, work, prelude)).p50_ms;
}

const exposure = (i) => ({ values: { 'exposure.ev': i % 2 } });
const goal = { type: 'stats', goals: { 'luma.mean': 0.4 } };

/** The parameters of a method in round i. One that is not listed takes none. */
const paramsOf = {
  'session.identify': () => ({ name: 'wide' }),
  'request.cancel': () => ({ id: 0 }),
  'params.set': exposure,
  'presets.load': () => ({ name: 'filmic' }),
  'presets.save': () => ({ name: 'wide', overwrite: true }),
  'presets.delete': () => ({ name: 'wide' }),
  'scene.load': () => ({ source: 'roads' }),
  'camera.set': (i) => ({ orbit: [i % 2 ? 1 : -1, 0] }),
  'output.resize': () => ({ size: '160x90' }),
  'loop.seek': (i) => ({ frame: i % 2 }),
  'frame.probe': () => ({ x: 9, y: 9 }),
  'frame.compare': (i) => ({ a: exposure(i).values }),
  'frame.sweep': () => ({ values: { 'exposure.ev': [-1, 0, 1] } }),
  'quality.measure': () => ({ frames: 2, samples: 4 }),
  'tune.run': () => ({ parameters: { 'exposure.ev': [-2, 2] }, objective: goal, budget: 8 }),
};

/** What must come before each call of a method, untimed. */
const preludeOf = {
  'params.undo': ['params.reset', 'params.set'],
  'params.redo': ['params.reset', 'params.set', 'params.undo'],
  'presets.delete': ['presets.save'],
  'stream.start': ['stream.stop'],
};

async function timeMethods() {
  const rows = [];
  for (const method of (await socket.call('rpc.discover')).methods) {
    const { name, 'x-mcp-tool': tool, 'x-needs-websocket': socketOnly } = method;
    const params = (i) => paramsOf[name]?.(i) ?? {};
    const prelude = async () => {
      for (const each of preludeOf[name] ?? []) await socket.call(each, paramsOf[each]?.(1));
    };
    const ways = [
      (i) => socket.call(name, params(i)),
      !socketOnly && ((i) => post('/rpc', name, params(i))),
      tool && ((i) => post('/mcp', 'tools/call', { name: tool, arguments: params(i) })),
      (i) => cli(['call', name, JSON.stringify(params(i))]),
    ];
    const row = [name];
    for (const way of ways) row.push(figure(way && (await median(way, prelude))));
    rows.push(row);
    await socket.call('loop.pause');
    await socket.call('frame.stats', { settle: true }); // so that the next is timed on a machine at rest
  }
  printTable(['ms, a paused 160x90 scene', 'WebSocket', 'POST', 'MCP', 'tonewire call'], rows);
}

async function timeSizes() {
  await socket.call('scene.load', { source: copyOfChart() });
  const get = async (route) => {
    const answer = await daemon.request(route, { agent });
    if (answer.status !== 200) throw new Error(answer.text);
  };
  const works = {
    'set, then JPEG': (i) =>
      socket.call('params.set', exposure(i)).then(() => get('/capture.jpg?settle=false')),
    'GET JPEG': () => get('/capture.jpg'),
    'GET PNG': () => get('/capture.png'),
    'GET EXR': () => get('/capture.exr'),
    'PNG by WebSocket, base64': () => socket.call('frame.capture'),
    'PNG by POST, base64': () => post('/rpc', 'frame.capture'),
    'PNG by tonewire call': () => cli(['call', 'frame.capture']),
    'MCP capture': () => post('/mcp', 'tools/call', { name: 'capture', arguments: {} }),
    'exact PNG': (i) => get(`/capture.png?set=${encodeURIComponent(JSON.stringify(exposure(i).values))}`),
    'frame.stats': () => socket.call('frame.stats'),
    'frame.probe': () => socket.call('frame.probe', { x: 9, y: 9 }),
  };
  await timeAtEachSize('ms, a picture', works, (size) => socket.call('output.resize', { size }));
}

async function timeAtEachSize(title, works, resize, sizes = SIZES) {
  const rows = Object.keys(works).map((name) => [name]);
  for (const size of sizes) {
    await resize(size);
    for (const row of rows) row.push(figure(await median(works[row[0]])));
  }
  printTable([title, ...sizes], rows);
}

/** Each is a process from start to end. */
async function timeCommands() {
  let size;
  const job = path.join(daemon.cwd, 'job.json');
  const shots = [{ name: 'look', permute: { 'exposure.ev': [-1, 0, 1, 2] } }];
  const hello = {
    protocolVersion: '2025-11-25',
    capabilities: {},
    clientInfo: { name: 'wide', version: '1' },
  };
  const works = {
    'capture, PNG': (i) =>
      cli(['capture', chart, '--size', size, '--set', `exposure.ev=${i % 2}`, '-o', `${i % 2}.png`]),
    'capture, EXR': () => cli(['capture', chart, '--size', size, '-o', 'final.exr']),
    'capture of that PNG, JPEG': () => cli(['capture', '0.png', '-o', 'again.jpg']),
    'capture of that EXR, JPEG': () => cli(['capture', 'final.exr', '-o', 'again.jpg']),
    compare: () => cli(['compare', '0.png', '1.png'], { status: 1 }),
    'batch of 4': () => cli(['batch', job, '-o', fs.mkdtempSync(path.join(daemon.cwd, 'out-'))]),
    url: () => cli(['url']),
    'mcp, to its first answer and end': () => cli(['mcp'], { input: `${rpc('initialize', hello)}\n` }),
  };
  await timeAtEachSize('ms, tonewire ...', works, (next) => {
    size = next;
    fs.writeFileSync(job, JSON.stringify({ source: chart, size, shots }));
  });
}

/** Writes a rolling sheet of `side` by `side` squares. */
function writeSheet(side) {
  const points = new Float32Array(3 * (side + 1) ** 2);
  const corners = new Uint32Array(6 * side ** 2);
  for (let y = 0, at = 0; y <= side; y++)
    for (let x = 0; x <= side; x++, at++) {
      points.set([x / side, y / side, Math.sin((9 * x) / side) ** 2 / 8], 3 * at);
      const above = at + side + 1;
      if (x < side && y < side)
        corners.set([at, at + 1, above, above, at + 1, above + 1], 6 * (y * side + x));
    }
  const buffers = Object.entries({ points, corners }).map(([name, array]) => {
    fs.writeFileSync(path.join(daemon.cwd, `${side}-${name}.bin`), array);
    return { uri: `${side}-${name}.bin`, byteLength: array.byteLength };
  });
  const model = {
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, indices: 1 }] }],
    accessors: [
      {
        bufferView: 0,
        componentType: 5126,
        type: 'VEC3',
        count: points.length / 3,
        min: [0, 0, 0],
        max: [1, 1, 0.125],
      },
      { bufferView: 1, componentType: 5125, type: 'SCALAR', count: corners.length },
    ],
    bufferViews: buffers.map(({ byteLength }, buffer) => ({ buffer, byteLength })),
    buffers,
  };
  fs.writeFileSync(path.join(daemon.cwd, `${side}.gltf`), JSON.stringify(model));
  return `${side}.gltf`;
}

const oneFrame = (options) => socket.call('frame.probe', { x: 9, y: 9, warmup: 0, ...options });

async function timeMeshes() {
  await socket.call('params.set', { values: { 'taa.mode': 'off' } }); // so that the live loop draws just once
  const rows = [];
  for (const side of [1, 32, 316, 1000]) {
    const source = writeSheet(side);
    const load = await median(
      () => socket.call('scene.load', { source }),
      () => socket.call('frame.targets'),
    );
    const frame = await median(() => oneFrame({ size: '640x360' }));
    rows.push([figure(2 * side ** 2), figure(load), figure(frame)]);
  }
  printTable(['triangles', 'scene.load, ms', 'a 640x360 frame, ms'], rows);
}

async function timeEffects() {
  const none = { 'ao.enabled': false, 'gi.enabled': false };
  const looks = {
    plain: none,
    AO: { 'gi.enabled': false },
    'AO and GI': {},
    '4x MSAA': { ...none, 'render.msaa': 4 },
  };
  let size;
  const works = Object.entries(looks).map(([name, set]) => [name, () => oneFrame({ size, set })]);
  await timeAtEachSize(
    'ms, a frame of roads',
    Object.fromEntries(works),
    (next) => (size = next),
    SIZES.slice(0, 4),
  );
}

function copyOfChart() {
  const copy = path.join(daemon.cwd, 'chart.exr');
  fs.copyFileSync(chart, copy);
  return copy;
}

/** Each client sends its next request when the last is answered, for a second. */
async function crowd(clients, work) {
  const times = [];
  const start = now();
  await Promise.all(
    clients.map(async (client) => {
      for (let t = now(); t - start < 1000; t = now()) {
        await work(client, times.length);
        times.push(now() - t);
      }
    }),
  );
  return `${figure((1000 * times.length) / (now() - start), '/s')}, p99 ${figure(percentile(times, 0.99), ' ms')}`;
}

async function timeClients() {
  await socket.call('scene.load', { source: copyOfChart() });
  await socket.call('output.resize', { size: '320x180' });
  const rows = [];
  for (const count of [1, 4, 16, 64, 256]) {
    const clients = [
      socket,
      ...(await Promise.all(Array.from({ length: count - 1 }, () => daemon.connect()))),
    ];
    const row = [`${count}`];
    row.push(await crowd(clients, (client, i) => client.call('params.set', exposure(i))));
    row.push(await crowd(clients, (client) => client.call('frame.capture', { format: 'jpeg' })));
    await Promise.all(clients.slice(1).map((client) => client.close()));
    const posters = clients.slice(0, 255); // `socket` keeps its place
    row.push(await crowd(posters, (_, i) => post('/rpc', 'params.set', exposure(i))));
    rows.push(row);
  }
  printTable(['clients', 'params.set by WebSocket', '320x180 JPEG by WebSocket', 'params.set by POST'], rows);
}

const parts = {
  methods: timeMethods,
  sizes: timeSizes,
  clients: timeClients,
  commands: timeCommands,
  meshes: timeMeshes,
  effects: timeEffects,
};
await parts[process.argv[2]]();
await daemon.stop();
