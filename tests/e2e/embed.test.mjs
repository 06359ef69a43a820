// A host program that embeds the library twice. package.test.mjs drives the example, which has a window.

import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { until } from './support/daemon.mjs';
import { built, startTwins } from './support/hosts.mjs';

describe('two engines and two servers in one process', () => {
  let red, green;
  before(async () => ([red, green] = await startTwins(built('tests/hosts/twins'))));
  after(() => red.stop());
  const colour = async (daemon) =>
    (await daemon.call('frame.stats')).mean_rgb.map((value) => Math.round(255 * value));

  test('each has its own picture, parameters and token', async () => {
    await red.call('params.set', { values: { 'exposure.ev': 2 } });
    assert.deepEqual(await colour(red), [255, 0, 0]);
    assert.deepEqual(await colour(green), [0, 137, 0]);
    assert.equal((await green.request('/capture.png', { token: red.token })).status, 401);
  });

  test('a host that cannot draw on request says so', async () => {
    const objective = { type: 'stats', goals: { 'luma.mean': 0.5 } };
    await assert.rejects(red.call('frame.capture', { frame: 3 }), /tw_engine_draw_on_request/);
    await assert.rejects(red.call('quality.measure'), /tw_engine_draw_on_request/);
    await assert.rejects(red.call('tune.run', { parameters: ['exposure.ev'], objective }), /on request/);
  });

  test('while the host does not call, pictures time out and control goes on', async () => {
    red.child.kill('SIGUSR1');
    const capture = until(async () => !(await green.call('frame.capture')));
    await assert.rejects(capture, /host program has not handed over a frame/);
    await green.call('params.set', { values: { 'exposure.ev': -16 } });
    red.child.kill('SIGUSR1');
    assert.deepEqual(await colour(green), [0, 0, 0]);
  });
});
