// What happens on disk while a daemon runs: files that are saved again, and a crash.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chart, repository, Sandbox, startDaemon, until } from './support/daemon.mjs';

const mean = async (daemon) => (await daemon.call('frame.stats')).luma.mean;

test('a source reloads when it is saved, and a damaged save keeps the last picture', async (t) => {
  const sandbox = new Sandbox();
  const file = path.join(sandbox.cwd, 'work.exr');
  fs.copyFileSync(chart, file);
  const daemon = await startDaemon(['work.exr'], { sandbox });
  t.after(() => daemon.stop());
  const before = await mean(daemon);

  fs.writeFileSync(file, fs.readFileSync(chart).subarray(0, 500));
  await until(() => daemon.log.includes('keeping the last good version of work.exr'));
  assert.equal(await mean(daemon), before);

  fs.copyFileSync(path.join(repository, 'tests/reference/inputs/dusk.exr'), file);
  await until(() => daemon.log.includes('reloaded work.exr'));
  assert.notEqual(await mean(daemon), before);
  assert.deepEqual((await daemon.call('system.info')).warnings, []);
});

test('a file that is moved away and back is no longer complained of', async (t) => {
  const sandbox = new Sandbox();
  const file = path.join(sandbox.cwd, 'work.exr');
  fs.copyFileSync(chart, file);
  const daemon = await startDaemon(['work.exr'], { sandbox });
  t.after(() => daemon.stop());
  fs.renameSync(file, `${file}~`);
  await until(() => daemon.log.includes('keeping the last good version'));
  fs.renameSync(`${file}~`, file);
  await until(async () => !(await daemon.call('system.info')).warnings.length, undefined, 20_000);
});

test('a frame that is rendered again in place shows, exactly and live', async (t) => {
  const sandbox = new Sandbox();
  const frame = (number) => path.join(sandbox.cwd, `f${number}.exr`);
  for (const number of [0, 1, 2]) fs.writeFileSync(frame(number), fs.readFileSync(chart));
  const daemon = await startDaemon(['.', '--paused', '--preset', 'neutral'], { sandbox });
  t.after(() => daemon.stop());
  const exact = async (number) => (await daemon.call('frame.stats', { frame: number })).luma.mean;
  const other = fs.readFileSync(path.join(repository, 'tests/reference/inputs/dusk.exr'));
  const before = await mean(daemon);
  assert.equal(await exact(1), before);

  fs.writeFileSync(frame(1), other);
  assert.notEqual(await exact(1), before, 'the frame that was drawn last');
  fs.writeFileSync(frame(2), other);
  assert.notEqual(await exact(2), before, 'the frame that was read ahead');
  fs.writeFileSync(frame(0), other);
  await until(async () => (await mean(daemon)) !== before, undefined, 20_000);
});

test('tuning that was never saved survives a crash, and a clean exit leaves nothing', async (t) => {
  const sandbox = new Sandbox();
  const folder = path.join(sandbox.env.XDG_DATA_HOME, 'tonewire/presets');
  const unsaved = () =>
    fs.existsSync(folder) ? fs.readdirSync(folder).filter((name) => name.startsWith('.unsaved')) : [];
  const crashing = await startDaemon([chart], { sandbox });
  const lut = path.join(sandbox.cwd, 'plain.cube');
  fs.writeFileSync(lut, 'LUT_1D_SIZE 2\n0 0 0\n1 1 1\n');
  await crashing.call('params.set', { values: { 'exposure.ev': 1.25, 'lut.file': 'plain.cube' } });
  await until(() => unsaved().length);
  crashing.child.kill('SIGKILL');
  await crashing.child.ended;

  const next = await startDaemon([chart], { sandbox });
  t.after(() => next.stop());
  const [, name] = await until(() => next.log.match(/now the preset "(recovered-[^"]+)"/));
  await next.call('presets.load', { name });
  const { values } = await next.call('params.get', { names: ['exposure.ev', 'lut.file'] });
  assert.deepEqual(values, { 'exposure.ev': 1.25, 'lut.file': lut });
  await until(() => unsaved().length);
  await next.stop();
  assert.deepEqual(fs.readdirSync(folder), [`${name}.json`]);
});

test('a kill while saving leaves a whole preset', async () => {
  const sandbox = new Sandbox();
  for (let round = 0; round < 5; round++) {
    const daemon = await startDaemon([chart, '--size', '16x9', '--preset', round ? 'look' : 'default'], {
      sandbox,
    });
    const client = await daemon.connect();
    await client.call('presets.save', { name: 'look', overwrite: true });
    for (let i = 0; i < 50; i++) client.notify('presets.save', { name: 'look', overwrite: true });
    await new Promise((resolve) => setTimeout(resolve, 3 * round));
    daemon.child.kill('SIGKILL');
    await daemon.child.ended;
    const saved = JSON.parse(
      fs.readFileSync(path.join(sandbox.env.XDG_DATA_HOME, 'tonewire/presets/look.json')),
    );
    assert.equal(saved.params['output.dither'], true);
  }
});
