// The soak's crowd keeps the loop awake, which would hide a request that the loop sleeps on. Here one client
// sends a few requests at random, and then nothing until all are answered.
import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { chart, repository, startDaemon } from './support/daemon.mjs';
import { seeded } from './support/random.mjs';

const ROUNDS = Number(process.env.ROUNDS ?? 100);
const { pick } = seeded(7);
const set = (name, ...values) => ['params.set', { values: { [name]: pick(...values) } }];

const changes = () => [
  set('exposure.ev', 0, 1),
  set('exposure.auto', false, true),
  set('taa.mode', 'off', 'variance'),
  set('taa.blend', 0.6, 0.9),
  set('lens.vignette', 0, 0.5),
  [pick('params.undo', 'params.redo', 'loop.pause', 'loop.pause', 'loop.resume', 'loop.step')],
  ['loop.seek', { frame: pick(0, 3) }],
  ['output.resize', { size: pick('32x18', '48x27') }],
  [pick('stream.start', 'stream.ack', 'stream.stop', 'stream.stop')],
];
const questions = () => [
  ['frame.capture', { settle: pick(false, false, true) }],
  ['frame.probe', { x: 1, y: 1, settle: false }],
  ['frame.capture', { warmup: 0 }],
  ['frame.targets'],
];

for (const source of [chart, path.join(repository, 'tests/reference/inputs/disc'), 'roads'])
  it(`leaves no request waiting, with ${path.basename(source)}`, async (t) => {
    const daemon = await startDaemon([
      source,
      '--paused',
      '--size',
      '32x18',
      '--set',
      'taa.jitter_samples=2',
    ]);
    t.after(() => daemon.stop());
    const client = await daemon.connect();
    const send = (request) =>
      client.call(...request).catch((error) => assert.match(error.message, /nothing to|stream/));
    for (let round = 0; round < ROUNDS; round++) {
      const requests = Array.from({ length: pick(1, 2, 4) }, () => pick(...changes()));
      requests.push(pick(...questions()));
      const answers = [];
      for (const request of requests) {
        answers.push(send(request));
        if (pick(false, true)) await sleep(1);
      }
      const late = sleep(45_000, 'late', { ref: false }); // an idle loop looks up once a minute
      assert.notEqual(await Promise.race([Promise.all(answers), late]), 'late', JSON.stringify(requests));
    }
  });
