// Pictures and measurements through the protocol, and the files that it reads and writes.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { checked, readPng, refused } from './support/checked.mjs';
import { chart, startDaemon } from './support/daemon.mjs';

const daemon = checked(await startDaemon([chart, '--size', '96x54']));
const client = checked(await daemon.connect());
after(() => daemon.stop());
beforeEach(() => client.call('params.reset'));

const captures = path.join(daemon.cwd, 'captures');
const set = (values) => client.call('params.set', { values });
const capture = (options) => client.call('frame.capture', options);
const bytes = async (options) => Buffer.from((await capture(options)).data, 'base64');
const upload = (name, body) => daemon.request(`/upload?name=${encodeURIComponent(name)}`, { body });

test('in 100 rounds of set-then-capture none is stale', async () => {
  const stops = [-2, -1, 0, 1, 2];
  const expected = [];
  for (const ev of stops) expected.push(readPng(await bytes({ set: { 'exposure.ev': ev } })).pixels);
  assert.equal(new Set(expected.map((pixels) => pixels.toString('base64'))).size, stops.length);
  for (let round = 0; round < 100; round++) {
    const which = (round * 2) % stops.length;
    const change = set({ 'exposure.ev': stops[which] });
    // Sent earlier on the same connection, or acknowledged on another.
    const picture = round % 2 ? await capture() : await change.then(() => daemon.call('frame.capture'));
    assert.equal(picture.revision, (await change).revision);
    assert.ok(readPng(picture.data).pixels.equals(expected[which]), `round ${round}`);
  }
});

test('a capture is answered after a set that changes nothing, when both come during a frame', {
  timeout: 50_000,
}, async (t) => {
  const slow = await startDaemon([chart, '--size', '640x360']);
  t.after(() => slow.stop());
  const socket = await slow.connect();
  for (let round = 0; round < 10; round++) {
    const change = () => socket.call('params.set', { values: { 'exposure.ev': round % 2 } });
    await change();
    await sleep(round);
    const [{ revision }, picture] = await Promise.all([
      change(),
      socket.call('frame.capture', { max_size: 16 }),
    ]);
    assert.equal(picture.revision, revision);
  }
});

test('an exact capture is the same twice, by GET and from the command line, and leaves the loop alone', async (t) => {
  const scene = checked(await startDaemon(['courtyard', '--size', '64x36']));
  t.after(() => scene.stop());
  const options = {
    frame: 30,
    warmup: 3,
    size: '80x45',
    set: { 'exposure.ev': 0.5, 'grade.gain': [1, 0.9, 1] },
  };
  const before = await scene.call('params.get');
  const first = await scene.call('frame.capture', options);
  assert.deepEqual([first.frame, first.width, first.height], [30, 80, 45]);
  assert.equal((await scene.call('frame.capture', options)).data, first.data);
  assert.deepEqual(await scene.call('params.get'), before);

  const got = await scene.request(
    '/capture.png?frame=30&warmup=3&size=80x45&set=exposure.ev=0.5&set=grade.gain=1,0.9,1',
  );
  assert.equal(got.body.toString('base64'), first.data);
  assert.deepEqual([got.headers['content-type'], got.headers['tonewire-frame']], ['image/png', '30']);
  const words = 'capture courtyard -o cli.png --frame 30 --warmup 3 --size 80x45 --set exposure.ev=0.5';
  assert.equal((await scene.run([...words.split(' '), '--set', 'grade.gain=1,0.9,1'])).status, 0);
  assert.equal(fs.readFileSync(path.join(scene.cwd, 'cli.png'), 'base64'), first.data);

  await scene.call('loop.pause');
  await scene.call('params.set', { values: { 'taa.jitter_samples': 4, 'taa.blend': 0.5 } });
  assert.equal((await scene.call('frame.stats')).converged, true, 'it settles while paused');
});

test('formats, regions, sizes, targets and binary delivery', async () => {
  const whole = readPng(await bytes());
  const part = readPng(await bytes({ region: [10, 20, 3, 1] }));
  const start = (20 * whole.width + 10) * whole.channels;
  assert.deepEqual(part.pixels, whole.pixels.subarray(start, start + 3 * whole.channels));
  const small = await capture({ max_size: 32 });
  assert.deepEqual([small.height, small.source_width, small.source_height], [18, 96, 54]);
  assert.equal((await bytes({ format: 'jpeg' })).readUInt16BE(), 0xffd8);
  assert.ok(
    (await bytes({ format: 'jpeg', quality: 10 })).length <
      (await bytes({ format: 'jpeg', quality: 99 })).length,
  );
  assert.equal((await bytes({ format: 'exr', target: 'hdr' })).readUInt32LE(), 20000630);
  assert.notDeepEqual(readPng(await bytes({ overlay: 'exposure' })).pixels, whole.pixels);
  for (const { name, width } of (await client.call('frame.targets')).targets)
    assert.equal((await capture({ target: name })).width, width, name);

  const head = await capture({ binary: true });
  const file = await client.binary();
  assert.deepEqual([head.data, head.bytes, readPng(file).pixels], [undefined, file.length, whole.pixels]);

  await refused(capture({ target: 'hrd' }), 'invalid', /hdr/);
  await refused(capture({ region: [90, 0, 10, 10] }), 'invalid', /region/);
  await refused(capture({ region: [0, 0, 0, 0] }), 'invalid', /region/);
  await refused(capture({ size: '16385x16' }), 'invalid', /16384/);
  await refused(daemon.call('frame.capture', { binary: true }), 'invalid', /WebSocket/);
});

test('GET /capture takes the same options, and refuses by name', async () => {
  const jpeg = await daemon.request('/capture.jpg?quality=50&region=0,0,8,8&settle=true');
  assert.deepEqual(jpeg.body, await bytes({ format: 'jpeg', quality: 50, region: [0, 0, 8, 8] }));
  const exr = await daemon.request(`/capture.exr?set=${encodeURIComponent('{"exposure.ev":1}')}`);
  assert.deepEqual(exr.body, await bytes({ format: 'exr', set: { 'exposure.ev': 1 } }));
  const wrong = {
    'frame=abc': /frame must be an integer/,
    'frme=1': /did you mean "frame"/,
    'frame=1&frame=2': /given twice/,
    'set=exposure.ev': /name=value/,
    'set=exposure.ev=99': /exposure\.ev/,
    'format=exr': /must be png/,
    'path=a.png': /not for a GET/,
  };
  for (const [query, message] of Object.entries(wrong)) {
    const { status, json } = await daemon.request(`/capture.png?${query}`);
    assert.equal(status, 400, query);
    assert.match(json.error.message, message);
  }
});

test('captures are written only inside the capture folder, and replace only on request', async () => {
  const written = await capture({ path: 'a b/é.JPG' });
  assert.deepEqual(
    [written.path, written.format, written.data],
    [path.join(captures, 'a b/é.JPG'), 'jpeg', undefined],
  );
  assert.equal(fs.statSync(written.path).size, written.bytes);
  await refused(capture({ path: written.path }), 'conflict', /overwrite/);
  await capture({ path: written.path, overwrite: true });

  const outside = fs.mkdtempSync(path.join(daemon.cwd, 'captures-'));
  fs.writeFileSync(path.join(outside, 'kept.png'), 'kept');
  fs.symlinkSync(outside, path.join(captures, 'folder'));
  fs.symlinkSync(path.join(outside, 'kept.png'), path.join(captures, 'link.png'));
  fs.symlinkSync(path.join(outside, 'new.png'), path.join(captures, 'dangling.png'));
  const escapes = [
    '../x.png',
    'new/../../x.png',
    `${outside}/x.png`,
    'folder/deep/x.png',
    'link.png',
    'dangling.png',
  ];
  for (const each of escapes) await refused(capture({ path: each, overwrite: true }), 'denied');
  await refused(capture({ path: 'script.sh' }), 'invalid', /\.png/);
  await refused(capture({ path: 'a.png', format: 'exr' }), 'invalid', /format/);
  assert.deepEqual(
    [fs.readdirSync(outside), fs.readFileSync(path.join(outside, 'kept.png'), 'utf8')],
    [['kept.png'], 'kept'],
  );
});

test('statistics and probes describe the real pixels', async () => {
  const { pixels, width, channels } = readPng(await bytes());
  const stats = await client.call('frame.stats', { channels: true, scopes: true });
  const green = pixels.filter((_, i) => i % channels === 1).reduce((sum, value) => sum + value, 0);
  assert.ok(Math.abs(stats.mean_rgb[1] - green / stats.pixels / 255) < 0.002);
  for (const histogram of [stats.histogram, ...stats.histogram_rgb])
    assert.equal(
      histogram.reduce((sum, count) => sum + count),
      96 * 54,
    );
  assert.equal(readPng(stats.scopes).width, 896);
  assert.equal((await client.call('frame.stats', { target: 'hdr', region: [0, 0, 4, 5] })).pixels, 20);
  assert.deepEqual((await capture({ stats: true })).stats.luma, stats.luma);

  const { values } = await client.call('frame.probe', { x: 50, y: 30 });
  assert.equal(Math.round(values.final[1] * 255), pixels[(30 * width + 50) * channels + 1]);
  assert.deepEqual((await client.call('frame.probe', { x: 50, y: 30, target: 'hdr' })).values, {
    hdr: values.hdr,
  });
  await refused(client.call('frame.probe', { x: 96, y: 0 }), 'invalid');
  await refused(
    client.call('frame.probe', { x: 0, y: 0, target: 'fnal' }),
    'invalid',
    /did you mean "final"/,
  );
});

test('the grade comes as a curve, and as a cube that gives the same picture', async () => {
  const grey = ({ green, min_stops, max_stops }, stops) =>
    green[Math.round(((stops - min_stops) / (max_stops - min_stops)) * (green.length - 1))];
  const plain = await client.call('grade.curve');
  const brighter = await client.call('grade.curve', { set: { 'exposure.ev': 2 } });
  assert.ok(Math.abs(grey(brighter, -4) - grey(plain, -2)) < 0.02);

  await client.call('presets.load', { name: 'neutral' });
  const { path: source } = await capture({ path: 'flat.png' });
  const look = { 'grade.saturation': 0.5, 'grade.gain': [1, 0.9, 0.8] };
  const options = { input: 'srgb', points: 33, set: look };
  const { path: file } = await client.call('grade.export', { ...options, path: 'look.cube' });
  assert.equal((await client.call('grade.export', options)).cube, fs.readFileSync(file, 'utf8'));
  const difference = await client.call('frame.compare', { source, a: look, b: { 'lut.file': file } });
  assert.ok(difference.max_error < 2.5 / 255, `${difference.max_error}`);
});

test('uploads get safe names in a private folder that clients may read', async (t) => {
  const elsewhere = path.join(daemon.env.HOME, 'shots');
  const other = await startDaemon([chart, '--capture-dir', elsewhere]);
  t.after(() => other.stop());
  const body = fs.readFileSync(path.join(path.dirname(chart), 'dusk.exr'));
  const { json } = await other.request('/upload?name=d%C3%BCsk%201.EXR', { body });
  assert.deepEqual([json.name, json.bytes, fs.readFileSync(json.path)], ['düsk 1.EXR', body.length, body]);
  assert.equal(fs.statSync(path.join(elsewhere, 'uploads')).mode & 0o777, 0o700);
  assert.equal((await other.call('scene.load', { source: json.path })).current.kind, 'picture');

  const paths = [];
  for (const text of ['one', 'two', 'one']) paths.push((await upload('a.cube', text)).json.path);
  assert.ok(paths[0] !== paths[1] && paths[0] === paths[2], 'an upload never replaces another');
  for (const name of ['../a.cube', 'a\\b.cube', '.a.cube', 'a\n.cube', 'a.sh', '', `${'a'.repeat(124)}.cube`])
    assert.equal((await upload(name, 'x')).status, 400, name);
  assert.equal((await upload('empty.cube', '')).status, 400);
  assert.equal(fs.readdirSync(path.join(captures, 'uploads')).length, 2);
});
