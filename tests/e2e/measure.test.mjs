// Comparisons, sweeps, quality and tuning through the wire, with their progress and cancellation.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { checked, readPng, refused } from './support/checked.mjs';
import { chart, repository, startDaemon, until } from './support/daemon.mjs';

const daemon = checked(await startDaemon([chart, '--size', '96x54']));
const client = checked(await daemon.connect());
after(() => daemon.stop());
beforeEach(() => client.call('params.reset'));

const capture = (options) => client.call('frame.capture', options);
const roads = { source: 'roads', size: '96x54' };

test('frame.compare takes files and values on either side', async () => {
  const { path: file } = await capture({ path: 'bright.png', size: '64x36', set: { 'exposure.ev': 1 } });
  const same = await client.call('frame.compare', { a: file, b: { 'exposure.ev': 1 }, map: false });
  assert.deepEqual([same.flip_mean, same.psnr, same.data], [0, null, undefined]);
  const live = await client.call('frame.compare', { a: { file } });
  assert.ok(live.flip_mean > 0.05 && live.worst.flip_mean >= live.flip_mean);
  assert.equal(readPng(live.data).width, 64);
  const rendered = await client.call('frame.compare', {
    a: { set: { 'exposure.ev': 1 } },
    b: {},
    size: [64, 36],
  });
  assert.equal(rendered.flip_mean, live.flip_mean);
  const part = await client.call('frame.compare', { a: file, region: [40, 10, 20, 20] });
  assert.ok(part.width === 20 && part.worst.region[0] >= 40);
  await refused(client.call('frame.compare', { a: file, b: chart }), 'invalid', /64x36|64×36/);
  await refused(client.call('frame.compare', { a: path.join(daemon.env.HOME, 'a.png') }), 'denied');
  await refused(client.call('frame.compare', { a: { 'exposure.eve': 1 } }), 'invalid', /exposure\.ev"/);
});

test('frame.compare takes a 16-bit PNG for a display picture, as the command does', async () => {
  fs.copyFileSync(path.join(repository, 'tests/image/files/deep.png'), path.join(daemon.cwd, 'deep.png'));
  const { path: b } = await capture({ size: '16x16', path: 'shallow.png' });
  const { same, ...printed } = JSON.parse((await daemon.run(['compare', 'deep.png', b])).stdout);
  assert.deepEqual(await client.call('frame.compare', { a: 'deep.png', b, map: false }), printed);
  assert.deepEqual([printed.hdr, same], [false, false]);
});

test('sweeps and tuning are made aside', async () => {
  const values = { 'tonemap.operator': ['aces', 'agx'], 'exposure.ev': [-1, 0, 1] };
  const sweep = await client.call('frame.sweep', { values });
  assert.deepEqual(sweep.cells[1].values, { 'tonemap.operator': 'aces', 'exposure.ev': 0 });
  assert.deepEqual(sweep.cells[1].stats.luma, (await client.call('frame.stats')).luma);
  assert.ok(sweep.scene_renders === 1 && readPng(sweep.data).width >= 3 * 96);

  const search = {
    parameters: { 'exposure.ev': [-4, 4] },
    objective: { type: 'stats', goals: { 'luma.median': 0.3 } },
    budget: 30,
  };
  const tuned = await client.call('tune.run', search);
  assert.equal((await client.call('params.get')).values['exposure.ev'], 0);
  assert.deepEqual((await client.call('tune.run', { ...search, apply: true })).values, tuned.values);
  assert.ok(Math.abs((await client.call('frame.stats')).luma.median - 0.3) < 0.01);
});

test('a hidden look is recovered from a capture, named as it was written', async () => {
  const hidden = {
    'exposure.ev': -0.7,
    'grade.temperature': 0.3,
    'grade.contrast': 1.2,
    'grade.saturation': 0.6,
  };
  await capture({ path: 'hidden.png', set: hidden });
  const found = await client.call('tune.run', {
    parameters: Object.keys(hidden),
    objective: { type: 'match', reference: 'hidden.png' },
    budget: 200,
  });
  assert.equal(found.trials.length, found.trial_count);
  for (const [name, value] of Object.entries(hidden))
    assert.ok(Math.abs(found.values[name] - value) < 0.02, name);
  assert.ok((await client.call('frame.compare', { a: 'hidden.png', b: found.values })).flip_mean < 0.01);
});

test('reading back by name does not open a capture folder outside the roots', async (t) => {
  const other = await startDaemon([chart, '--capture-dir', path.join(daemon.env.HOME, 'shots')]);
  t.after(() => other.stop());
  const written = await other.call('frame.capture', { path: 'a.png' });
  await refused(other.call('frame.compare', { a: 'a.png' }), 'not_found');
  await refused(other.call('frame.compare', { a: written.path }), 'denied', /--root/);
});

test('quality.measure and tune.run judge TAA alike', async () => {
  const run = { ...roads, frame: 60, samples: 8 };
  const measure = (set) => client.call('quality.measure', { ...run, frames: 3, set });
  const [plain, smoothed] = [await measure({ 'taa.blend': 1, 'taa.blend_moving': 1 }), await measure({})];
  assert.deepEqual([smoothed.frame, smoothed.frames, smoothed.samples], [60, 3, 8]);
  assert.ok(smoothed.flicker < plain.flicker / 2 && smoothed.error < plain.error);

  const objective = { type: 'quality', frames: 3 };
  const { measured } = await client.call('tune.run', {
    ...run,
    parameters: ['taa.blend'],
    objective,
    budget: 1,
  });
  assert.deepEqual([measured.error, measured.flicker], [smoothed.error, smoothed.flicker]);
  await refused(client.call('quality.measure'), 'unsupported', /not a picture/);
});

const longWork = {
  'frame.compare': { a: { samples: 4096 }, b: { samples: 4095 } },
  'frame.sweep': { values: { 'scene.sun_azimuth': Array.from({ length: 100 }, (_, i) => i) }, warmup: 8 },
  'quality.measure': { frames: 120, samples: 16 },
  'tune.run': {
    parameters: ['taa.blend', 'taa.clip_sigma'],
    objective: { type: 'quality', frames: 2, samples: 2 },
    budget: 2000,
    apply: true,
  },
};

for (const [method, params] of Object.entries(longWork)) {
  test(`${method} reports progress, takes turns, and is cancelled without a trace`, async () => {
    const worker = checked(await daemon.connect());
    await worker.call('events.subscribe', { topics: ['progress'] });
    const before = await client.call('params.get');
    worker.socket.send(
      JSON.stringify({ jsonrpc: '2.0', id: 'long', method, params: { ...roads, ...params } }),
    );
    const first = await worker.notification('event.progress');
    const later = await worker.notification('event.progress', ({ done }) => done > first.done);
    assert.deepEqual([later.method, later.id, later.done < later.total], [method, 'long', true]);
    assert.equal((await capture({ frame: 0 })).width, 96);

    assert.deepEqual(await worker.call('request.cancel', { id: 'long' }), { found: true });
    const answer = await until(() => worker.notifications.find(({ id }) => id === 'long'));
    assert.equal(answer.error.data.id, 'cancelled');
    assert.deepEqual(await client.call('params.get'), before);
    await worker.close();
  });
}

test("progress does not start again at a comparison's second side", async () => {
  const worker = await daemon.connect();
  await worker.call('events.subscribe', { topics: ['progress'] });
  worker.notify('frame.compare', { ...roads, a: { samples: 4096 }, b: { samples: 16 } });
  const { done, total } = await worker.notification('event.progress', (each) => each.total > 16);
  assert.ok(done >= 16 && total === 4096 + 16, `${done} of ${total}`);
  await worker.close();
});
