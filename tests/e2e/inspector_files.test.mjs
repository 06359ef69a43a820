// Files into and out of the inspector.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launchBrowser } from './support/browser.mjs';
import { binary, chart, repository, startDaemon, until } from './support/daemon.mjs';
import { eventually, Inspector } from './support/inspector.mjs';

const dusk = fs.readFileSync(path.join(repository, 'tests/reference/inputs/dusk.exr'));
const radiance = Buffer.concat([
  Buffer.from('#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 4 +X 4\n'),
  Buffer.alloc(4 * 16, Buffer.from([200, 100, 50, 128])),
]);
const negative = 'LUT_3D_SIZE 2\n1 1 1\n0 1 1\n1 0 1\n0 0 1\n1 1 0\n0 1 0\n1 0 0\n0 0 0\n';

/** A binary glTF of one triangle. */
function triangle() {
  const corners = Buffer.from(new Float32Array([0, 0, 0, 1, 0, 0, 0, 1, 0]).buffer);
  const json = JSON.stringify({
    asset: { version: '2.0' },
    scene: 0,
    scenes: [{ nodes: [0] }],
    nodes: [{ mesh: 0 }],
    meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
    accessors: [
      { bufferView: 0, componentType: 5126, count: 3, type: 'VEC3', min: [0, 0, 0], max: [1, 1, 0] },
    ],
    bufferViews: [{ buffer: 0, byteLength: corners.length }],
    buffers: [{ byteLength: corners.length }],
  });
  const word = (value) => Buffer.from(new Uint32Array([value]).buffer);
  const chunk = (type, data) => [word(data.length), Buffer.from(type), data];
  const padded = Buffer.from(json.padEnd(4 * Math.ceil(json.length / 4)));
  const body = Buffer.concat([...chunk('JSON', padded), ...chunk('BIN\0', corners)]);
  return Buffer.concat([Buffer.from('glTF'), word(2), word(12 + body.length), body]);
}

test('files', async (t) => {
  const pass = path.join(repository, 'examples/passes/letterbox.glsl');
  const daemon = await startDaemon([chart, '--paused', '--pass', pass]);
  const browser = await launchBrowser();
  t.after(() => Promise.all([browser.close(), daemon.stop()]));
  const ui = await Inspector.open(browser, daemon, { permissions: ['clipboard-read', 'clipboard-write'] });
  const { page } = ui;
  const captured = async (options) =>
    Buffer.from((await daemon.call('frame.capture', options)).data, 'base64');
  const exported = (item) => ui.download(() => ui.choose('Export', item));
  const run = (program, ...args) => execFileSync(program, args, { cwd: daemon.cwd, env: daemon.env });
  const write = (name, data) => fs.writeFileSync(path.join(daemon.cwd, name), data);
  const opens = async (name, data) => {
    await ui.drop(name, data);
    await eventually(() => ui.button('Source').textContent(), name);
    await ui.shows();
  };
  const copiedCommandAgrees = async () => {
    await page.evaluate(() => navigator.clipboard.writeText(''));
    await ui.choose('Export', 'Copy capture command');
    const command = await until(() => page.evaluate(() => navigator.clipboard.readText()), 'the command');
    run('sh', '-c', `PATH="$0:$PATH"; ${command}`, path.dirname(binary));
    assert.deepEqual(fs.readFileSync(path.join(daemon.cwd, 'shot.png')), await captured({ frame: 0 }));
  };
  const ocioAgreesOn = async (input) => {
    write('ours.png', await captured());
    run('oiiotool', input, '--ch', 'R,G,B', '-d', 'float', '-o', 'rgb.exr');
    run('ocioconvert', '--lut', 'grade.cube', 'rgb.exr', 'theirs.exr');
    // It exits with 1 if any channel of any pixel is further off than this.
    run('oiiotool', '--fail', String(2 / 255), 'theirs.exr', 'ours.png', '--ch', 'R,G,B', '--diff');
  };
  await ui.shows();

  await t.test('a dropped picture is shown, and its name stays text', async () => {
    await opens('glow.hdr', radiance);
    await opens("<img src=x> it's $(dusk).exr", dusk);
    assert.equal(await page.locator('img[src=x]').count(), 0);
  });

  await t.test('a dropped preset is loaded, and a dropped LUT applied', async () => {
    const look = JSON.stringify({ tonewire_preset: 1, params: { 'grade.gain': [1, 0.9, 0.8] } });
    await ui.drop('LOOK.JSON', `\ufeff${look}\r\n`);
    await ui.holds('grade.gain', [1, 0.9, 0.8]);
    const before = await captured();
    await ui.drop('negative.cube', negative);
    await until(async () => (await daemon.call('params.get')).values['lut.file'].endsWith('negative.cube'));
    assert.notDeepEqual(await captured(), before);
    await ui.shows();
  });

  await t.test('the copied command line makes the same picture', async () => {
    await daemon.call('params.set', { values: { 'letterbox.aspect': 3 } });
    await copiedCommandAgrees();
  });

  await t.test('a file that cannot be used says why, and changes nothing', async () => {
    const { revision } = await daemon.call('loop.status');
    const files = [
      ['notes.txt', 'hello', /notes\.txt cannot be opened/],
      ['cut.json', '{"tonewire_preset":', /cut\.json/],
      ['cut.exr', dusk.subarray(0, 400), /cut\.exr/],
      ['cut.cube', negative.slice(0, 26), /cut\.cube/],
    ];
    for (const [name, data, message] of files) {
      await ui.drop(name, data);
      await page.locator('.notice[data-tone=error]').getByText(message).waitFor();
      await ui.button('Dismiss').click();
    }
    assert.equal((await daemon.call('loop.status')).revision, revision);
  });

  await t.test('PNG and EXR download', async () => {
    assert.deepEqual((await exported('PNG')).data, await captured());
    const exr = await exported('EXR before grading');
    assert.match(exr.name, /-hdr-0\.exr$/);
    assert.deepEqual(exr.data, await captured({ target: 'hdr', format: 'exr' }));
  });

  await t.test('the look downloads as a preset, which brings it back when dropped', async () => {
    const { values } = await daemon.call('params.get');
    const { name, data } = await exported('Preset file');
    assert.deepEqual(JSON.parse(data), { tonewire_preset: 1, params: values });
    await daemon.call('params.reset');
    await ui.drop(name, data);
    await eventually(async () => (await daemon.call('params.get')).values, values);
  });

  await t.test('presets are saved, loaded, replaced and deleted', async () => {
    await ui.button('Presets').click();
    await ui.type(ui.label('Name this look'), 'evening');
    await ui.label('Activity').getByText('saved the preset evening').waitFor();
    await ui.choose('Presets', 'neutral');
    await ui.holds('grade.gain', [1, 1, 1]);
    await ui.choose('Presets', 'evening');
    await ui.holds('grade.gain', [1, 0.9, 0.8]);

    await ui.button('Presets').click();
    await ui.label('Name this look').fill('evening');
    await ui.button('Replace').click();
    await ui.choose('Presets', 'Delete evening');
    await ui.button('Delete').click();
    await ui.button('evening').waitFor({ state: 'detached' });
    await page.keyboard.press('Escape');
  });

  await t.test('OpenColorIO reads the exported grade back to the same picture', async () => {
    await daemon.call('presets.load', { name: 'neutral' });
    const look = {
      'letterbox.enabled': false,
      'exposure.ev': 0.7,
      'grade.temperature': 0.2,
      'grade.contrast': 1.15,
      'tonemap.operator': 'agx',
    };
    await daemon.call('params.set', { values: look });
    write('grade.cube', (await exported('Grade for linear HDR')).data);
    write('light.exr', (await exported('EXR before grading')).data);
    await ocioAgreesOn('light.exr');
  });

  await t.test('so it does the grade for sRGB pictures', async () => {
    await opens('plain.png', await captured());
    await daemon.call('params.set', { values: { 'exposure.ev': -0.3, 'tonemap.operator': 'none' } });
    write('plain.png', await captured({ preset: 'neutral', set: { 'letterbox.enabled': false } }));
    write('grade.cube', (await exported('Grade for sRGB')).data);
    await ocioAgreesOn('plain.png');
  });

  await t.test('one NaN in a large picture is counted and ringed', async () => {
    const fill = ['--fill:color=nan,nan,nan', '1x1+700+50'];
    run('oiiotool', '--pattern', 'constant:color=0.2,0.2,0.2', '1400x100', '3', ...fill, '-o', 'nan.exr');
    await ui.drop('nan.exr', fs.readFileSync(path.join(daemon.cwd, 'nan.exr')));
    await eventually(() => page.locator('[data-reading=Non-finite] dd').allTextContents(), ['1']);
    await ui.label('Overlay').selectOption('non_finite');
    const { x, y } = await ui.pointOf(700, 50);
    await until(async () => {
      const [red, green] = await ui.colorAt({ x: x + 9, y });
      return red - green > 100;
    }, 'the ring');
    await ui.label('Overlay').selectOption('none');
  });

  await t.test('a dropped model is shown', async () => {
    await daemon.call('output.resize', { size: '96x54' });
    await opens('triangle.glb', triangle());
    assert.equal((await daemon.call('scene.list')).current.kind, 'model');
  });

  await t.test('the command line holds a moved camera too', async () => {
    await daemon.call('camera.set', { orbit: [20, 10] });
    await copiedCommandAgrees();
  });

  await ui.close();
});
