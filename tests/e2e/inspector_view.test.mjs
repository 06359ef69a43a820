// The inspector's viewer, A/B, scopes, timing and transport.
import assert from 'node:assert/strict';
import { test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { launchBrowser, openPage } from './support/browser.mjs';
import { chart, startDaemon, until } from './support/daemon.mjs';
import { eventually, Inspector, middleOf, withInspector } from './support/inspector.mjs';

const PIXEL = { x: 20, y: 12 };

/** Runs in the page: the centre of a scope's bright pixels, as shares of its width and height. */
function centreOfInk(canvas) {
  const { width, height } = canvas;
  const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
  let [count, x, y] = [0, 0, 0];
  for (let i = 0; i < width * height; i++) {
    if (Math.max(...data.subarray(4 * i, 4 * i + 3)) * data[4 * i + 3] < 150 * 255) continue;
    [count, x, y] = [count + 1, x + (i % width), y + i / width];
  }
  return { x: x / count / width, y: y / count / height };
}

test('the view', async (t) => {
  const daemon = await startDaemon([chart, '--paused']);
  const browser = await launchBrowser();
  t.after(() => Promise.all([browser.close(), daemon.stop()]));
  const ui = await Inspector.open(browser, daemon);
  const { page } = ui;
  const viewer = ui.label('Viewer');
  const set = (values) => daemon.call('params.set', { values });
  const status = async (field) => (await daemon.call('loop.status'))[field];
  const traffic = () => ui.sent.length + ui.received.length;
  const silence = () => until(async () => traffic() === (await sleep(1200).then(traffic)), 'silence');

  await t.test(
    'a change comes as an acknowledged JPEG, then losslessly, and then nothing is sent',
    async () => {
      await ui.shows();
      const { revision } = await set({ 'exposure.ev': -1 });
      await ui.shows();
      await silence();
      const formats = ui.frames.filter((frame) => frame.revision === revision).map(({ format }) => format);
      assert.deepEqual(formats, ['jpeg', 'png']);
      const { stream, sequence } = ui.frames.at(-1);
      assert.deepEqual(ui.sent.findLast(({ method }) => method === 'stream.ack').params, {
        stream,
        sequence,
      });
    },
  );

  await t.test('a hidden tab gets no pictures or timings, and the newest when it is back', async () => {
    const setHidden = (value) =>
      page.evaluate((value) => {
        Object.defineProperty(document, 'hidden', { value, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'));
      }, value);
    await ui.button('Timing').click();
    await setHidden(true);
    await silence();
    const streamed = () => ui.received.filter(({ method }) => /^(stream.frame|event.timing)$/.test(method));
    const before = streamed().length;
    await set({ 'exposure.ev': 0 });
    await daemon.call('frame.capture');
    await silence();
    assert.equal(streamed().length, before);
    await setHidden(false);
    await ui.button('Scopes').click();
    await ui.shows();
  });

  await t.test('two pages share each encode', () =>
    withInspector(browser, daemon, { viewport: { width: 1100, height: 700 } }, async (other) => {
      const encodes = async () =>
        Number((await daemon.request('/metrics')).text.match(/^\w*stream_encodes_total (\d+)/m)[1]);
      await Promise.all([ui.shows(), other.shows()]);
      const [before, seen] = [await encodes(), ui.frames.length];
      await set({ 'exposure.ev': 0.5 });
      await Promise.all([ui.shows(), other.shows()]);
      assert.equal((await encodes()) - before, ui.frames.length - seen);
    }),
  );

  await t.test('an <img> plays /stream.mjpeg, up to the last change', async () => {
    const { page: player, errors } = await openPage(browser, daemon.url);
    await player.evaluate((src) => {
      document.body.append(Object.assign(new Image(), { src, id: 'player' }));
    }, `/stream.mjpeg?token=${daemon.token}`);
    const brightest = () =>
      player.locator('#player').evaluate((image) => {
        const context = new OffscreenCanvas(8, 8).getContext('2d');
        context.drawImage(image, 0, 0, 8, 8);
        return Math.max(...context.getImageData(0, 0, 8, 8).data.filter((_, i) => i % 4 < 3));
      });
    await until(async () => (await brightest()) > 100, 'the resting picture');
    await set({ 'grade.gain': [0, 0, 0] });
    await until(async () => (await brightest()) < 5, 'the change');
    await player.close();
    assert.deepEqual(errors, []);
    await daemon.call('params.reset');
  });

  await t.test('targets and overlays', async () => {
    await ui.label('Target').selectOption('bloom');
    await ui.shows({ target: 'bloom' });
    await set({ 'bloom.enabled': false });
    await eventually(() => ui.label('Target').inputValue(), 'final');
    await ui.shows();
    await set({ 'bloom.enabled': true });
    await eventually(() => ui.label('Target').inputValue(), 'bloom');
    await ui.label('Target').selectOption('final');
    for (const overlay of ['exposure', 'clipping', 'non_finite', 'none']) {
      await ui.label('Overlay').selectOption(overlay);
      await ui.shows({ overlay });
      assert.equal(await page.locator('.legend').count(), Number(overlay !== 'none'));
    }
  });

  await t.test('hovering reads the pixel through every stage', async () => {
    const { x, y } = await ui.pointOf(PIXEL.x, PIXEL.y);
    await page.mouse.move(x, y);
    await ui.label('Pixel').getByText(`${PIXEL.x}, ${PIXEL.y}`).waitFor();
    const { values } = await daemon.call('frame.probe', PIXEL);
    assert.deepEqual(await page.locator('.probe th').allTextContents(), Object.keys(values));
    const hdr = await page.locator('.probe tr', { hasText: 'hdr' }).locator('td').allTextContents();
    assert.deepEqual(
      hdr,
      values.hdr.slice(0, 3).map((value) => value.toFixed(4)),
    );
  });

  await t.test('the wheel zooms to single pixels about the pointer, and a drag pans', async () => {
    const before = await ui.pointOf(PIXEL.x, PIXEL.y);
    await page.mouse.wheel(0, -1200);
    await ui.label('Pixel grid').waitFor();
    const [after, next] = [await ui.pointOf(PIXEL.x, PIXEL.y), await ui.pointOf(PIXEL.x + 1, PIXEL.y)];
    assert.ok(next.x - after.x > 16);
    assert.ok(Math.hypot(after.x - before.x, after.y - before.y) < (next.x - after.x) / 2);
    await ui.drag(await middleOf(viewer), 40, 20);
    const panned = await ui.pointOf(PIXEL.x, PIXEL.y);
    assert.deepEqual([Math.round(panned.x - after.x), Math.round(panned.y - after.y)], [40, 20]);
    await page.keyboard.press('1');
    assert.equal((await page.locator('.live canvas').boundingBox()).width, await status('width'));
    await page.keyboard.press('f');
    await viewer.dblclick();
    await until(async () => (await ui.label('Zoom').inputValue()) !== '0', 'a double click to zoom');
    await viewer.dblclick();
    await eventually(() => ui.label('Zoom').inputValue(), '0');
  });

  await t.test('the keyboard holds a pixel and moves it', async () => {
    const [x, y] = [Math.floor((await status('width')) / 2), Math.floor((await status('height')) / 2)];
    await page.mouse.move(0, 0);
    await viewer.press('Enter');
    const [left, top] = (await page.locator('.probe code').textContent()).split(', ').map(Number);
    assert.ok(Math.abs(left - x) <= 1 && Math.abs(top - y) <= 1);
    await viewer.press('ArrowRight');
    await ui
      .label('Pixel')
      .getByText(`${left + 1}, ${top}`)
      .waitFor();
    await viewer.press('Escape');
    await ui.label('Pixel').waitFor({ state: 'detached' });
  });

  await t.test('A/B wipes, flips and subtracts, and follows the target', async () => {
    const point = await ui.pointOf(PIXEL.x, PIXEL.y);
    const seen = () => ui.colorAt(point);
    const a = await seen();
    await set({ 'exposure.ev': 1 });
    await ui.shows();
    const b = await seen();
    assert.notDeepEqual(a, b);

    await set({ 'exposure.ev': 0 });
    await ui.shows();
    await ui.button('Pin A').click();
    await ui.label('Wipe').waitFor();
    await set({ 'exposure.ev': 1 });
    await ui.shows();
    await eventually(seen, a);
    const handle = await middleOf(ui.label('Wipe'));
    await ui.drag(handle, point.x - 20 - handle.x, 0);
    await eventually(seen, b);
    await page.keyboard.press('\\');
    await eventually(seen, a);
    await ui.button('B').click();
    await eventually(seen, b);
    await ui.button('Difference').click();
    await eventually(
      seen,
      a.map((value, i) => Math.min(4 * Math.abs(value - b[i]), 255)),
    );

    await ui.label('Target').selectOption('bloom');
    await ui.shows({ target: 'bloom', set: { 'exposure.ev': 0 } }, 'pinned');
    await ui.label('Target').selectOption('final');
    await ui.button('Restore A').click();
    await eventually(seen, [0, 0, 0]);
    await ui.button('Unpin A').click();
  });

  await t.test("the scopes show the daemon's measurements, and move the right way", async () => {
    const inkOf = async (values) => {
      await set(values);
      const { luma } = await daemon.call('frame.stats');
      await eventually(() => page.locator('[data-reading=Median] dd').textContent(), luma.median.toFixed(3));
      await silence();
      const names = ['Histogram', 'Waveform', 'Vectorscope', 'Tone curve'];
      return Promise.all(names.map((name) => page.getByRole('img', { name }).evaluate(centreOfInk)));
    };
    const [histogram, waveform, vectorscope, curve] = await inkOf({
      'exposure.ev': -3,
      'grade.temperature': -1,
    });
    const brightWarm = await inkOf({ 'exposure.ev': 1, 'grade.temperature': 1 });
    assert.ok(brightWarm[0].x > histogram.x, 'the histogram moves right');
    assert.ok(brightWarm[1].y < waveform.y, 'the waveform rises');
    assert.ok(brightWarm[2].x < vectorscope.x, 'the vectorscope leaves blue');
    assert.ok(brightWarm[3].y < curve.y, 'the curve rises');

    for (const [name, mode] of [
      ['Histogram', 'HDR'],
      ['Waveform', 'Luma'],
      ['Vectorscope', '2×'],
    ]) {
      const drawn = () => page.getByRole('img', { name }).evaluate((canvas) => canvas.toDataURL());
      const before = await drawn();
      await ui.button(mode).click();
      await until(async () => (await drawn()) !== before, `${name} to change`);
    }
  });

  await t.test('timing has a chart, a row for each pass, and a trace', async () => {
    await ui.button('Timing').click();
    const { passes } = await daemon.call('timing.get');
    await eventually(
      () => page.locator('.passes tbody th').allTextContents(),
      passes.map(({ name }) => name),
    );
    await until(async () => (await page.locator('.timing canvas').evaluate(centreOfInk)).y > 0, 'the chart');
    const drawn = () => page.locator('.timing canvas').evaluate((canvas) => canvas.toDataURL());
    const before = await drawn();
    await set({ 'exposure.ev': 0.5 });
    await until(async () => (await drawn()) !== before, 'the chart to follow');
    const { data } = await ui.download(() => ui.button('Trace').click());
    assert.ok(JSON.parse(data).traceEvents.some(({ name }) => name === passes.at(-1).name));
  });

  await t.test('the panels are resized by their top edge', async () => {
    const height = async () => Math.round((await ui.label('Measurements').boundingBox()).height);
    const before = await height();
    await ui.drag(await middleOf(page.locator('.splitter')), 0, -50);
    await eventually(height, before + 50);
  });

  await t.test('size and scene', async () => {
    await ui.button('Size').click();
    await ui.type(page.getByPlaceholder('Another'), '96 × 54');
    await eventually(() => status('width'), 96);
    await daemon.call('presets.load', { name: 'neutral' });
    await ui.choose('Source', 'roads');
    await eventually(() => ui.button('Source').textContent(), 'roads');
    await ui.shows();
  });

  await t.test('step, scrub, play and pause', async () => {
    await ui.button('Next frame').click();
    await eventually(() => ui.label('Frame').inputValue(), '1');
    await ui.label('Scrub').fill('300');
    await eventually(() => status('frame'), 300);
    await viewer.press(',');
    await eventually(() => status('frame'), 299);
    await ui.shows();
    await ui.button('Play').click();
    await until(async () => Number(await ui.label('Frame').inputValue()) > 301, 'the clock to run');
    await viewer.press('Space');
    await eventually(() => status('paused'), true);
  });

  await t.test('A that is pinned while TAA settles ends as the settled picture', async () => {
    await set({ 'taa.mode': 'variance' });
    await ui.button('Play').click();
    await ui.button('Pause').waitFor();
    await ui.button('Pin A').click();
    await eventually(() => status('paused'), true);
    await ui.shows({}, 'pinned');
    await ui.button('Unpin A').click();
    await set({ 'taa.mode': 'off' });
  });

  await t.test('a drag orbits the camera, and its own cameras can be chosen again', async () => {
    const before = await daemon.call('camera.get');
    await ui.drag(await middleOf(viewer), 60, 0, 2);
    await eventually(() => ui.label('Camera').inputValue(), '');
    const after = await daemon.call('camera.get');
    assert.notDeepEqual(after.position, before.position);
    assert.deepEqual(after.target, before.target);
    await ui.label('Camera').selectOption(before.name);
    await eventually(async () => (await daemon.call('camera.get')).position, before.position);
  });

  await ui.close();
});
