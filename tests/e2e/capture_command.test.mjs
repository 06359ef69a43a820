// `tonewire capture` and the command line as a whole.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chart, repository, Sandbox } from './support/daemon.mjs';

const reference = path.join(repository, 'tests/reference');
const user = new Sandbox();
const at = (name) => path.join(user.cwd, name);

async function succeed(...args) {
  const { status, stdout, stderr } = await user.run(args);
  assert.equal(status, 0, stderr);
  return stdout;
}

async function pixels(file) {
  const { status, stderr } = await user.run([file, '--ch', 'R,G,B', '-o', 'pixels.ppm'], {
    program: 'oiiotool',
  });
  assert.equal(status, 0, stderr);
  return fs.readFileSync(at('pixels.ppm'));
}

test('every reference picture is within its tolerance', async () => {
  const cases = JSON.parse(fs.readFileSync(path.join(reference, 'cases.json')));
  assert.equal(cases.length, 18);
  for (const { name, source, size, frame, tolerance } of cases) {
    const preset = path.join(reference, `presets/${name}.json`);
    await succeed(
      'capture',
      path.join(reference, source),
      '--preset',
      preset,
      '--size',
      size,
      '--frame',
      `${frame}`,
      '--warmup',
      '64',
      '-o',
      'out.png',
    );
    const made = await pixels('out.png');
    const expected = await pixels(path.join(reference, `expected/${name}.png`));
    assert.equal(made.length, expected.length);
    const difference = made.reduce((sum, value, i) => sum + Math.abs(value - expected[i]), 0) / made.length;
    assert.ok(difference <= tolerance, `${name}: ${difference}`);
  }
});

test('a capture brings its look back, and asks for a LUT that it cannot find', async () => {
  fs.mkdirSync(at('private'));
  fs.writeFileSync(at('private/dim.cube'), 'LUT_1D_SIZE 2\n0 0 0\n0.5 0.6 0.7\n');
  const lut = `lut.file=${at('private/dim.cube')}`;
  await succeed(
    'capture',
    chart,
    '--preset',
    'filmic',
    '--set',
    'exposure.ev=1',
    '--set',
    lut,
    '-o',
    'shots/a.png',
  );
  const first = fs.readFileSync(at('shots/a.png'));
  assert.ok(!first.includes('private') && first.includes('dim.cube'));

  const missing = await user.run(['capture', chart, '--preset', 'shots/a.png', '-o', 'b.png']);
  assert.equal(missing.status, 1);
  assert.match(missing.stderr, /needs the file dim\.cube.*--set lut\.file=PATH/);
  await succeed('capture', chart, '--preset', 'shots/a.png', '--set', lut, '-o', 'b.png');
  assert.deepEqual(fs.readFileSync(at('b.png')), first);

  fs.renameSync(at('private/dim.cube'), at('shots/dim.cube'));
  await succeed('capture', chart, '--preset', 'shots/a.png', '-o', 'c.png');
  assert.deepEqual(fs.readFileSync(at('c.png')), first);
});

test('wrong usage is status 2, a failure is 1, and neither writes a file', async () => {
  fs.writeFileSync(at('cut.exr'), fs.readFileSync(chart).subarray(0, 9000));
  const capture = (...args) => ['capture', ...args, '-o', 'never.png'];
  for (const [args, status, message] of [
    [['captrue'], 2, /did you mean "capture"/],
    [['capture', chart], 2, /-o FILE/],
    [['capture', chart, '-o', 'never.gif'], 2, /png, jpeg or exr/],
    [capture(chart, '--bogus'), 2, /--bogus/],
    [capture(chart, '--size', '100'), 2, /WIDTHxHEIGHT/],
    [capture(chart, '--set', 'exposure.ev=99'), 2, /-16\.\.16/],
    [capture(chart, '--target', 'blom'), 2, /bloom/],
    [capture(chart, '--warmup', '1025'), 2, /0\.\.1024/],
    [capture(chart, '--samples', '4097'), 2, /1\.\.4096/],
    [capture(chart, '--device', 'abacus'), 2, /no device is called "abacus"/],
    [capture('absent.exr'), 1, /absent\.exr: No such file/],
    [capture('cut.exr'), 1, /cut\.exr/],
  ]) {
    const result = await user.run(args);
    assert.equal(result.status, status, `${args}: ${result.stderr}`);
    assert.match(result.stderr, message);
  }
  assert.ok(!fs.existsSync(at('never.png')));
});

test('a padded number is decimal', async () => {
  await succeed('capture', 'chart', '--size', '8x8', '--frame', '0120', '--warmup=010', '-o', 'padded.png');
  assert.match(fs.readFileSync(at('padded.png'), 'latin1'), /"frame":120,"warmup":10,/);
});

test('an old driver is named', async () => {
  const env = { MESA_GL_VERSION_OVERRIDE: '3.3' };
  const { status, stderr } = await user.run(['capture', chart, '--device', 'software', '-o', 'old.png'], {
    env,
  });
  assert.equal(status, 1);
  assert.match(stderr, /needs OpenGL 4\.5 core, but llvmpipe.* offers 3\.3/);
});

test('every command has help', async () => {
  assert.match(await succeed('--version'), /^tonewire \d+\.\d+\.\d+\n$/);
  const help = await succeed('--help');
  for (const command of ['serve', 'capture', 'call', 'url', 'mcp', 'batch', 'compare', 'bench']) {
    assert.match(help, new RegExp(`^  ${command} `, 'm'));
    assert.match(await succeed(command, '--help'), new RegExp(`Usage: tonewire ${command}`));
  }
});
