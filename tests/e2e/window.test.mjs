// --window on a private Xvfb, driven by xdotool.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, before, describe, test } from 'node:test';
import { run, Sandbox, startDaemon, until } from './support/daemon.mjs';

describe('the window', () => {
  const sandbox = new Sandbox();
  let server, daemon, id;
  const xdotool = (...args) =>
    execFileSync('xdotool', args.flat().map(String), { env: sandbox.env }).toString();
  const status = () => daemon.call('loop.status');
  const camera = () => daemon.call('camera.get');
  const distance = ({ position, target }) => Math.hypot(...position.map((value, i) => value - target[i]));

  /** A pixel of the screen, from the XWD file that Xvfb keeps it in. */
  function onScreen(x, y) {
    const xwd = fs.readFileSync(path.join(sandbox.folder, 'Xvfb_screen0'));
    const at = xwd.readUInt32BE(0) + 12 * xwd.readUInt32BE(76) + y * xwd.readUInt32BE(48) + 4 * x;
    return [xwd[at + 2], xwd[at + 1], xwd[at]];
  }

  async function showsThePicture(x, y, left = 0) {
    const { values } = await daemon.call('frame.probe', { x, y, settle: true });
    const expected = values.final.slice(0, 3).map((value) => Math.round(255 * value));
    await until(
      () => String(onScreen(left + x, y)) === String(expected),
      `${expected} on the screen`,
      10_000,
    );
  }

  /** The camera once `input` has changed it. */
  async function cameraAfter(...input) {
    const old = String((await camera()).position);
    xdotool('mousemove', 100, 60, ...input);
    await until(async () => String((await camera()).position) !== old);
    return camera();
  }
  const drag = (button, x, y) => ['mousedown', button, 'mousemove', 100 + x, 60 + y, 'mouseup', button];

  before(async () => {
    const options = [
      '-displayfd',
      '1',
      '-screen',
      '0',
      '400x300x24',
      '-nolisten',
      'tcp',
      '-fbdir',
      sandbox.folder,
    ];
    server = spawn('Xvfb', options, { stdio: ['ignore', 'pipe', 'ignore'] });
    process.on('exit', () => server.kill());
    sandbox.env.DISPLAY = `:${Number(await once(server.stdout, 'data'))}`;
    const args = ['chart', '--window', '--paused', '--size', '200x120', '--preset', 'neutral'];
    daemon = await startDaemon(args, { sandbox });
    await daemon.call('frame.stats');
    id = xdotool('search', '--name', 'Tonewire').trim();
    xdotool('windowmove', id, 0, 0);
  });

  after(async () => {
    await daemon.stop().finally(() => server.kill());
  });

  test('shows the live picture, upright, and follows a change', async () => {
    await showsThePicture(60, 30);
    await showsThePicture(140, 95);
    await daemon.call('params.set', { values: { 'exposure.ev': -2 } });
    await showsThePicture(60, 30);
  });

  test('resizing it resizes the output, and another output size is fitted into it', async () => {
    xdotool('windowsize', id, 240, 130);
    await until(async () => (await status()).width === 240 && (await status()).height === 130);
    await showsThePicture(120, 60);
    await daemon.call('output.resize', { width: 140, height: 130 });
    await until(() => onScreen(20, 60).every((value) => value === 0), 'a black margin', 10_000);
    await showsThePicture(70, 60, 50);
  });

  test('the mouse zooms, pans and orbits', async () => {
    const start = await camera();
    const zoomed = await cameraAfter('click', 4);
    assert.ok(Math.abs(distance(zoomed) / distance(start) - 0.9) < 1e-3);
    const panned = await cameraAfter(drag(3, 20, 0));
    assert.ok(panned.target[0] < zoomed.target[0], 'the scene follows the hand');
    const turned = await cameraAfter(drag(1, 20, 10));
    assert.deepEqual(turned.target, panned.target);
    assert.ok(turned.position[0] < panned.position[0] && turned.position[1] > panned.position[1]);
  });

  test('space resumes and pauses', async () => {
    for (const paused of [false, true]) {
      xdotool('windowfocus', id, 'key', 'space');
      await until(async () => (await status()).paused === paused);
    }
  });

  test('a dense screen gets more pixels, for the same size to the eye', async (t) => {
    const resources = ['-f', 'RESOURCE_MANAGER', '8s', '-set', 'RESOURCE_MANAGER', 'Xft.dpi: 192'];
    execFileSync('xprop', ['-root', ...resources], { env: sandbox.env });
    const dense = await startDaemon(['chart', '--window', '--paused', '--size', '80x50'], {
      env: { DISPLAY: sandbox.env.DISPLAY },
    });
    t.after(() => dense.stop());
    await until(async () => (await dense.call('loop.status')).width === 160);
  });

  test('requests work alike while it is hidden', async () => {
    const capture = async () => (await daemon.call('frame.capture', { settle: true })).data;
    const shown = await capture();
    xdotool('windowunmap', '--sync', id);
    await daemon.call('params.set', { values: { 'exposure.ev': 0 } });
    assert.notEqual(await capture(), shown);
    await daemon.call('params.undo');
    assert.equal(await capture(), shown);
    xdotool('windowmap', '--sync', id);
    await showsThePicture(70, 60, 50);
  });
});

test('without a display, --window fails and says so', async () => {
  const { status, stderr } = await run(['serve', 'chart', '--window', '--port', '0'], {
    env: { DISPLAY: undefined },
  });
  assert.equal(status, 1);
  assert.match(stderr, /cannot open a window/);
});
