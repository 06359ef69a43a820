// The scripts in examples/, run as their own comments say.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { repository, startDaemon } from './support/daemon.mjs';

const daemon = await startDaemon(['roads', '--size', '96x54', '--paused'], {
  env: { TONEWIRE_TOKEN: 'a+token/that=needs&escaping%41' },
});
after(() => daemon.stop());
const link = (await daemon.run(['url'])).stdout.trim();

const example = (name, args, TONEWIRE_LINK = link) =>
  daemon.run(args, { program: path.join(repository, 'examples', name), env: { TONEWIRE_LINK } });

async function output(name, args) {
  const { status, stdout, stderr } = await example(name, args);
  assert.equal(status, 0, stderr);
  return stdout;
}

test('tune_exposure.py mends a bad exposure in one change', async () => {
  const { revision } = await daemon.call('params.set', { values: { 'exposure.ev': 4 } });
  assert.match(await output('tune_exposure.py', ['--median', '0.35']), /^exposure\.ev -0\.\d+: median 0\.3/);
  const stats = await daemon.call('frame.stats');
  assert.ok(Math.abs(stats.luma.median - 0.35) < 0.01, `${stats.luma.median}`);
  assert.equal(stats.revision, revision + 1);

  await output('tune_exposure.py', ['--median', '0.99', '--clipped', '0.01']);
  const held = await daemon.call('frame.stats', { frame: 0 });
  assert.ok(held.clipped_high > 0 && held.clipped_high <= 0.01, `${held.clipped_high}`);
  await daemon.call('params.reset');
});

test('tune_taa.mjs replaces settings that flicker', async () => {
  const flicker = async () =>
    (await daemon.call('quality.measure', { frame: 400, frames: 4, samples: 8 })).flicker;
  await daemon.call('params.set', { values: { 'taa.blend': 0.9, 'taa.blend_moving': 1 } });
  const before = await flicker();
  assert.match(await output('tune_taa.mjs', '--size 96x54 --budget 5 --samples 8'.split(' ')), /^applied/m);
  assert.ok((await flicker()) < 0.75 * before);
});

test('screenshots.sh saves exact captures, and keeps them when a later run is refused', async () => {
  const files = (await output('screenshots.sh', ['my shots', '64x36', '5'])).trimEnd().split('\n');
  const read = (file) => fs.readFileSync(path.join(daemon.cwd, file), 'base64');
  assert.equal(new Set(files.map(read)).size, 3);

  const refusal = await example('screenshots.sh', ['my shots', '64', '5']);
  assert.equal(refusal.status, 1);
  assert.match(refusal.stderr, /size/);
  assert.equal(fs.readdirSync(path.join(daemon.cwd, 'my shots')).length, 3);
  const options = { frame: 5, size: '64x36', set: { 'tonemap.operator': 'aces' } };
  assert.equal(read('my shots/aces-5.png'), (await daemon.call('frame.capture', options)).data);
});

test('each says why it cannot reach the daemon', async () => {
  for (const [name, ...args] of [['tune_exposure.py'], ['tune_taa.mjs'], ['screenshots.sh', 'none']]) {
    const [unset, wrong] = [await example(name, args, ''), await example(name, args, `${link}x`)];
    assert.deepEqual([unset.status, wrong.status], [1, 1], name);
    assert.match(unset.stderr, /TONEWIRE_LINK/);
    assert.match(wrong.stderr, /token|401/);
  }
});
