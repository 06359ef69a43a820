// Tonewire on llvmpipe, with the peers' picture and their client.
import { setTimeout as sleep } from 'node:timers/promises';
import { binary } from '../../e2e/support/daemon.mjs';
import * as bench from './common.mjs';

const JPEG = { format: 'jpeg', quality: 80, settle: false };
const ONE_FILTER = { 'bloom.enabled': false, 'tonemap.operator': 'none', 'output.dither': false };
// As page.html: the picture times three, through fringe, bloom, ACES, vignette and FXAA.
const FIVE_EFFECTS = {
  'exposure.ev': Math.log2(3),
  'bloom.enabled': true,
  'tonemap.operator': 'aces',
  'lens.vignette': 0.5,
  'lens.chromatic_aberration': 0.3,
  'fxaa.enabled': true,
  'output.dither': false,
};

async function launch(home, ...args) {
  const env = bench.environment(home, { TONEWIRE_TOKEN: 'bench' });
  const child = bench.start(binary, ['serve', ...args, '--device', 'software'], { env });
  const send = await bench.retry(() => bench.connect('ws://127.0.0.1:7878/rpc?token=bench', ({ id }) => id));
  const call = async (method, params) => {
    const { error, result } = await send((id) => ({ jsonrpc: '2.0', id, method, params }));
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  };
  await call('params.get');
  return {
    child,
    set: (values) => call('params.set', { values }),
    shot: async (params = JPEG) => Buffer.from((await call('frame.capture', params)).data, 'base64'),
  };
}

async function at1080p(home, picture) {
  const { child, set, shot } = await launch(home, picture);
  await set(FIVE_EFFECTS);
  const figures = {
    png: await bench.timeFile(() => shot({ format: 'png' })),
    jpeg: await bench.timeFile(shot),
  };
  await bench.stop(child);
  return figures;
}

async function at720p(home, picture) {
  const { child, set, shot } = await launch(home, picture, '--size', '1280x720');
  await shot();
  await sleep(2500); // as OBS gets
  const memory_mib = bench.memoryMiB(child);
  const changes = async (look, name, ...values) => {
    await set(look);
    return bench.timeChanges((i) => set({ [name]: values[i % 2] }).then(() => shot()));
  };
  // Exposure comes before every effect, so no pass is skipped, and a run of sets keeps every core rendering.
  return {
    memory_mib,
    set_then_jpeg: await changes(ONE_FILTER, 'exposure.ev', 0.3, 0.1),
    ...(await bench.timeSets((i) => set({ 'exposure.ev': i % 2 ? 0.3 : 0.1 }))),
    five_effects: await changes(FIVE_EFFECTS, 'exposure.ev', 1.5, 1.6),
    five_effects_late: await changes(FIVE_EFFECTS, 'lens.vignette', 0.7, 0.5),
  };
}

await bench.main(async (folder) => {
  const picture = bench.picture(folder);
  return {
    ...(await bench.timeStarts(folder, (home) => launch(home, picture))),
    ...(await at1080p(folder, picture)),
    ...(await at720p(folder, picture)),
  };
});
