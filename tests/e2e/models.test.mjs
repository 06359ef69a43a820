// A model in a running daemon, while its files change.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { Sandbox, startDaemon, until } from './support/daemon.mjs';

const floats = (...values) => Buffer.from(new Float32Array(values).buffer);
const corners = floats(-1, -1, 0, 1, -1, 0, 0, 1, 0);
const painted = (...color) => Buffer.concat([corners, floats(...color, ...color, ...color)]);
const accessor = (byteOffset) => ({ bufferView: 0, byteOffset, componentType: 5126, type: 'VEC3', count: 3 });
const model = {
  asset: { version: '2.0' },
  buffers: [{ uri: 'sign.bin', byteLength: 72 }],
  bufferViews: [{ buffer: 0, byteLength: 72 }],
  accessors: [accessor(0), accessor(36)],
  materials: [{ extensions: { KHR_materials_unlit: {} } }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0, COLOR_0: 1 }, material: 0 }] }],
  nodes: [{ mesh: 0 }],
};

test('a model follows the files that it names, and outlives bad ones', async (t) => {
  const sandbox = new Sandbox();
  const write = (name, data) => fs.writeFileSync(path.join(sandbox.cwd, name), data);
  write('sign.gltf', JSON.stringify(model));
  write('sign.bin', painted(1, 0, 0));
  const daemon = await startDaemon(['chart', '--size', '48x48', '--preset', 'neutral'], { sandbox });
  t.after(() => daemon.stop());
  const middle = async () => (await daemon.call('frame.probe', { x: 24, y: 24 })).values.final.slice(0, 3);

  await daemon.call('scene.load', { source: 'sign.gltf' });
  assert.deepEqual(await middle(), [1, 0, 0]);

  write('odd.gltf', JSON.stringify({ ...model, extensionsRequired: ['EXT_texture_webp'] }));
  await assert.rejects(daemon.call('scene.load', { source: 'odd.gltf' }), /EXT_texture_webp.*gltf-transform/);
  write('sign.bin', corners);
  await until(() => daemon.log.includes('keeping the last good version of sign.gltf'));
  assert.deepEqual(await middle(), [1, 0, 0]);

  write('sign.bin', painted(0, 1, 0));
  await until(() => daemon.log.includes('reloaded sign.gltf'));
  assert.deepEqual(await middle(), [0, 1, 0]);
});
