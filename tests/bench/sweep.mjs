// One frame.sweep of 25 looks, against an exact frame.capture of each, on llvmpipe.
import { startDaemon } from '../e2e/support/daemon.mjs';
import { now, sample } from './timing.mjs';

const daemon = await startDaemon(['courtyard', '--paused', '--size', '320x180', '--device', 'software']);
const socket = await daemon.connect();
await socket.call('frame.stats', { settle: true });

const [stops, contrasts] = [
  [-1, -0.5, 0, 0.5, 1],
  [0.8, 0.9, 1.05, 1.1, 1.2],
];
const values = { 'exposure.ev': stops, 'grade.contrast': contrasts };
const sweep = await sample(3, 0, () => socket.call('frame.sweep', { values }));

const begun = now();
for (const ev of stops)
  for (const contrast of contrasts)
    await socket.call('frame.capture', {
      set: { 'exposure.ev': ev, 'grade.contrast': contrast },
      stats: true,
    });
console.log(JSON.stringify({ sweep_ms: sweep.p50_ms, captures_ms: now() - begun }));
await daemon.stop();
