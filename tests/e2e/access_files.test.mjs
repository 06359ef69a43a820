// What a client that has the token may read and write.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, it } from 'node:test';
import { chart, Sandbox, startDaemon } from './support/daemon.mjs';
import { rpc } from './support/sockets.mjs';

const OUTSIDE = /outside/;
const identity = 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n';

function place(file, contents = fs.readFileSync(chart)) {
  fs.mkdirSync(path.dirname(file), { recursive: true });
  fs.writeFileSync(file, contents);
  return file;
}

/** A textured triangle whose buffer and picture are at these addresses. */
function model(buffer, picture) {
  return JSON.stringify({
    asset: { version: '2.0' },
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 }, material: 0 }] }],
    materials: [{ pbrMetallicRoughness: { baseColorTexture: { index: 0 } } }],
    textures: [{ source: 0 }],
    images: [{ uri: picture }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] },
    ],
    bufferViews: [{ buffer: 0, byteLength: 36 }],
    buffers: [{ uri: buffer, byteLength: 36 }],
  });
}

const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).sort();

describe('the default folders', () => {
  const sandbox = new Sandbox();
  const within = (...names) => path.join(sandbox.folder, ...names);
  const secret = place(within('secret', 'secret.exr'));
  let daemon;
  let transports;
  let methods;
  before(async () => {
    daemon = await startDaemon([place(within('shots', 'first.exr')), '--size', '64x36'], { sandbox });
    transports = [daemon, await daemon.connect()];
    ({ methods } = await daemon.call('rpc.discover'));
  });
  after(() => daemon.stop());

  async function refuses(method, params, message) {
    for (const transport of transports) await assert.rejects(transport.call(method, params), message);
    const name = methods.find((each) => each.name === method)['x-mcp-tool'];
    if (!name) return;
    const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
    const body = rpc('tools/call', { name, arguments: params });
    const { result } = (await daemon.request('/mcp', { body, headers })).json;
    assert.ok(result.isError, name);
    assert.match(result.content[0].text, message);
  }

  it("are the working folder and the source's", async () => {
    place(within('work', 'near.exr'));
    for (const source of ['near.exr', place(within('shots', 'second.exr'))])
      await daemon.call('scene.load', { source });
  });

  it('keep every reader in, whatever the spelling', async () => {
    fs.symlinkSync(secret, within('work', 'link.exr'));
    fs.symlinkSync(within('secret'), within('work', 'door'));
    const sibling = place(within('work-too', 'secret.exr'));
    for (const source of [secret, '../secret/secret.exr', 'link.exr', 'door/secret.exr', './door', sibling])
      await refuses('scene.load', { source }, OUTSIDE);
    const table = place(within('secret', 'secret.cube'), identity);
    await refuses('params.set', { values: { 'lut.file': table } }, OUTSIDE);
    await refuses('frame.capture', { set: { 'lut.file': table } }, OUTSIDE);
    await refuses('presets.load', { preset: { tonewire_preset: 1, params: { 'lut.file': table } } }, OUTSIDE);
    await refuses('frame.compare', { a: secret, b: secret }, OUTSIDE);
    const query = new URLSearchParams({ set: JSON.stringify({ 'lut.file': table }) });
    assert.match((await daemon.request(`/capture.png?${query}`)).text, OUTSIDE);
  });

  it('hold for every other field that names a file', async () => {
    const table = place(within('secret', 'secret.cube'), identity);
    const look = (params) => JSON.stringify({ tonewire_preset: 1, params });
    const theirs = place(within('secret', 'look.json'), look({}));
    const ours = place(within('work', 'look.json'), look({ 'lut.file': '../secret/secret.cube' }));
    const tuning = { parameters: { 'exposure.ev': [0, 1] }, objective: { type: 'match', reference: secret } };
    for (const [method, params] of [
      ['params.set', { values: { 'scene.environment': secret } }],
      ['presets.load', { name: theirs }],
      ['presets.load', { name: ours }],
      ['presets.load', { name: secret }],
      ['frame.capture', { source: secret }],
      ['frame.stats', { preset: theirs }],
      ['frame.compare', { a: { source: secret }, b: {} }],
      ['frame.sweep', { values: { 'lut.file': [table] } }],
      ['tune.run', tuning],
    ])
      await refuses(method, params, OUTSIDE);
  });

  it('do not tell whether a file outside exists', async () => {
    const message = (source) => daemon.call('scene.load', { source }).catch((error) => error.message);
    const absent = secret.replace('secret.exr', 'absent.exr');
    assert.equal((await message(absent)).replace(absent, secret), await message(secret));
  });

  it("hold for a link among a folder's frames", async () => {
    place(within('work', 'frames', '0001.exr'));
    fs.symlinkSync(secret, within('work', 'frames', '0000.exr'));
    await refuses('scene.load', { source: 'frames' }, OUTSIDE);
  });

  it("hold for a model's own references", async () => {
    const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
    const png = (await daemon.request('/capture.png')).body;
    for (const folder of ['work', 'secret']) {
      place(within(folder, 'corners.bin'), corners);
      place(within(folder, 'paint.png'), png);
    }
    for (const references of [
      ['../secret/corners.bin', 'paint.png'],
      ['corners.bin', '../secret/paint.png'],
      ['corners.bin', '%2E%2E/secret/paint.png'],
      ['corners.bin', within('secret', 'paint.png')],
    ])
      await refuses('scene.load', { source: place(within('work', 'a.gltf'), model(...references)) }, OUTSIDE);
    await daemon.call('scene.load', {
      source: place(within('work', 'a.gltf'), model('corners.bin', 'paint.png')),
    });
    await daemon.call('scene.load', { source: 'near.exr' });
  });

  it('take pictures only under captures/, and replace one only when told to', async () => {
    await daemon.call('frame.capture', { path: 'one.png' });
    const file = within('work', 'captures', 'one.png');
    const first = fs.statSync(file).ino;
    await refuses('frame.capture', { path: 'one.png' }, /overwrite/);
    assert.equal(fs.statSync(file).ino, first);
    await daemon.call('frame.capture', { path: 'one.png', overwrite: true });
    assert.notEqual(fs.statSync(file).ino, first, "a new file takes the old one's place");

    const untouched = filesIn(within('secret'));
    fs.symlinkSync(within('secret'), within('work', 'captures', 'door'));
    await refuses('grade.export', { path: 'door/out.cube', points: 2 }, OUTSIDE);
    for (const outside of ['../out.png', within('secret', 'out.png'), 'door/out.png', 'door/deeper/out.png'])
      await refuses('frame.capture', { path: outside, overwrite: true }, /./);
    assert.deepEqual(filesIn(within('secret')), untouched);
    assert.ok(!fs.existsSync(within('work', 'out.png')));
  });

  it('never write through a link', async () => {
    const victim = place(within('secret', 'victim.png'), 'kept');
    fs.symlinkSync(victim, within('work', 'captures', 'trap.png'));
    await daemon.call('frame.capture', { path: 'trap.png', overwrite: true }).catch(() => {});
    assert.equal(fs.readFileSync(victim, 'utf8'), 'kept');
  });

  it('take presets only in the preset folder, and replace one only when told to', async () => {
    await daemon.call('presets.save', { name: 'mine' });
    await refuses('presets.save', { name: 'mine' }, /overwrite/);
    await daemon.call('presets.save', { name: 'mine', overwrite: true });
    const stranger = place(within('secret', 'theirs.json'), '{"tonewire_preset": 1, "params": {}}');
    for (const name of ['../out', '../../../secret/theirs', stranger, 'a/b'])
      for (const method of ['presets.save', 'presets.load', 'presets.delete'])
        await refuses(method, { name }, /./);
    assert.ok(fs.existsSync(stranger));
    assert.deepEqual(filesIn(within('data')), ['tonewire', 'tonewire/presets', 'tonewire/presets/mine.json']);
  });

  it("keep an upload's name from choosing its place", async () => {
    const untouched = filesIn(within('secret'));
    const names = ['../../secret/new.cube', within('secret', 'new.cube'), '..', '.bashrc', 'a\nb.cube', ''];
    for (const name of names) {
      const { status } = await daemon.request(`/upload?${new URLSearchParams({ name })}`, { body: identity });
      assert.equal(status, 400, name);
    }
    assert.deepEqual(filesIn(within('secret')), untouched);
  });
});

describe('other folders', () => {
  it('never include the home folder or / unless it is named', async () => {
    const sandbox = new Sandbox();
    const home = sandbox.env.HOME;
    const [shown, other] = ['shown.exr', 'other.exr'].map((name) => place(path.join(home, name)));
    for (const cwd of [home, '/']) {
      const daemon = await startDaemon([shown], { sandbox, cwd });
      await assert.rejects(daemon.call('scene.load', { source: other }), OUTSIDE);
      assert.equal((await daemon.request('/capture.jpg')).status, 200);
      await daemon.stop();
    }
  });

  it('are just those that --root, --capture-dir and --preset-dir name', async (t) => {
    const sandbox = new Sandbox();
    const [home, out] = [sandbox.env.HOME, path.join(sandbox.folder, 'out')];
    const daemon = await startDaemon([chart, '--root', home, '--capture-dir', out, '--preset-dir', out], {
      sandbox,
    });
    t.after(() => daemon.stop());
    await daemon.call('scene.load', { source: place(path.join(home, 'a.exr')) });
    await assert.rejects(
      daemon.call('scene.load', { source: place(path.join(daemon.cwd, 'b.exr')) }),
      OUTSIDE,
    );
    await daemon.call('frame.capture', { path: 'one.png' });
    await daemon.call('presets.save', { name: 'mine' });
    assert.deepEqual([filesIn(out), filesIn(daemon.cwd)], [['mine.json', 'one.png'], ['b.exr']]);
  });

  it('are not written to at all with --read-only', async (t) => {
    const daemon = await startDaemon([chart, '--read-only']);
    t.after(() => daemon.stop());
    const client = await daemon.connect();
    const { revision } = await client.call('loop.status');
    const changes =
      /^(params\.(?!list|get)|presets\.(?!list)|scene\.load|camera\.set|output\.|loop\.(?!status))/;
    for (const { name } of (await client.call('rpc.discover')).methods.filter(({ name }) =>
      changes.test(name),
    ))
      await assert.rejects(client.call(name), /read-only/, name);
    for (const [method, params] of Object.entries({
      'frame.capture': { path: 'one.png' },
      'frame.compare': { a: {}, path: 'one.png' },
      'frame.sweep': { values: { 'exposure.ev': [0] }, path: 'one.png' },
      'grade.export': { path: 'one.cube' },
      'tune.run': {
        parameters: { 'exposure.ev': [0, 1] },
        objective: { type: 'stats', goals: { 'luma.mean': 0.5 } },
        apply: true,
      },
    }))
      await assert.rejects(daemon.call(method, params), /read-only/, method);
    assert.equal((await client.call('loop.status')).revision, revision);
    assert.equal((await daemon.request('/upload?name=a.cube', { body: identity })).status, 403);
    await daemon.request('/capture.png?path=one.png');
    assert.equal((await daemon.request('/capture.png')).status, 200);
    assert.deepEqual(filesIn(daemon.cwd), []);
  });
});
