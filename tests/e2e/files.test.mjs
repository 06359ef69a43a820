// Files as people have them, through the real binary: against OpenImageIO and OpenColorIO, and as editors save them.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { binary, startDaemon } from './support/daemon.mjs';
import { Studio } from './support/studio.mjs';

const data = process.env.TONEWIRE_TEST_DATA;
const skip = !data && 'TONEWIRE_TEST_DATA is not set';
const listed = (folder, pattern) =>
  fs
    .readdirSync(path.join(data, folder))
    .flatMap((name) => (pattern.test(name) ? path.join(data, folder, name) : []));

async function oiiotool(studio, ...args) {
  const { status, stdout, stderr } = await studio.run(args.flat(), { program: 'oiiotool' });
  assert.equal(status, 0, `oiiotool ${args.flat().join(' ')}\n${stdout}${stderr}`);
  return stdout;
}

/** One run of oiiotool: each of `expected` is steps that leave a picture, which out/N.png must match to a code. */
async function assertPicturesMatch(studio, expected) {
  const steps = expected.map((each, i) => [
    ...each,
    ...['--clamp:min=0:max=1', `out/${i}.png`, '--absdiff', '--echo', '{TOP.MAXCOLOR}', '--pop'],
  ]);
  const lines = (await oiiotool(studio, '--no-autopremult', steps.flat())).trim().split('\n');
  assert.equal(lines.length, expected.length);
  for (const [i, line] of lines.entries())
    assert.ok(
      Math.max(...line.split(',').map(Number)) < 1 / 255,
      `${expected[i].join(' ')} is off by ${line}`,
    );
}

test('every public picture shows as OpenImageIO reads it', { skip }, async () => {
  // OpenImageIO cannot read subsampled chroma.
  const files = ['exr', 'hdr', 'flip'].flatMap((folder) => listed(folder, /(?<!_YC)\.(exr|hdr|png)$/));
  const studio = new Studio({
    preset: 'neutral',
    shots: files.map((source, i) => ({ name: `${i}`, source })),
  });
  await studio.batch();
  const channels = { 'Garden.exr': 'R=Y,G=Y,B=Y', 'WideFloatRange.exr': 'R=G,G=G,B=G' };
  const linear = ['--clamp:min=0:max=1', '--fixnan', 'black', '--colorconvert', 'linear', 'sRGB'];
  await assertPicturesMatch(
    studio,
    files.map((file) => [
      ...[
        '-i:type=float',
        file,
        '--ch',
        channels[path.basename(file)] ?? 'R,G,B',
        '--croptofull',
        '--origin',
        '+0+0',
        '--fullpixels',
      ],
      ...(file.endsWith('.png') ? [] : linear),
    ]),
  );
});

test('every public LUT grades as OpenColorIO does', { skip }, async () => {
  const files = listed('lut', /\.(cube|png)$/);
  const shots = files.map((file, i) => ({ name: `${i}`, set: { 'lut.file': file } }));
  const studio = new Studio({ source: 'noise.png', preset: 'neutral', shots });
  await oiiotool(
    studio,
    '--pattern',
    'noise:type=uniform:min=0:max=1',
    '64x64',
    '3',
    '-d',
    'uint8',
    '-o',
    'noise.png',
  );
  await studio.batch();

  // OpenColorIO refuses a title in Resolve's dialect, and takes no table from a picture.
  const places = {
    'godot_sepia_strip33.png': [33, (r, g, b) => 1089 * g + 33 * b + r],
    'pd80_neutral-lut.png': [64, (r, g, b) => 512 * (64 * (b >> 3) + g) + 64 * (b & 7) + r],
    'hald.4.png': [16, (r, g, b) => 256 * b + 16 * g + r],
  };
  async function asCube(file) {
    if (file.endsWith('.cube')) return fs.readFileSync(file, 'utf8').replace(/^TITLE.*\n/m, '');
    const [size, place] = places[path.basename(file)];
    await oiiotool(studio, file, '--ch', 'R,G,B', '-d', 'uint8', '-o', 'table.ppm');
    const pixels = studio.read('table.ppm').subarray(-3 * size ** 3);
    const rows = Array.from({ length: size ** 3 }, (_, i) => {
      const at = 3 * place(i % size, Math.floor(i / size) % size, Math.floor(i / size ** 2));
      return Array.from(pixels.subarray(at, at + 3), (code) => (code / 255).toFixed(5)).join(' ');
    });
    return `LUT_3D_SIZE ${size}\n${rows.join('\n')}\n`;
  }
  await oiiotool(studio, 'noise.png', '-d', 'float', '-o', 'noise.tif');
  for (const [i, file] of files.entries()) {
    studio.write(`${i}.cube`, await asCube(file));
    const run = await studio.run(['--lut', `${i}.cube`, 'noise.tif', `${i}.tif`], { program: 'ocioconvert' });
    assert.equal(run.status, 0, run.stdout + run.stderr);
  }
  await assertPicturesMatch(
    studio,
    files.map((_, i) => [`${i}.tif`]),
  );
});

test('a folder plays in the order of its numbers, past gaps and stray files', async () => {
  const studio = new Studio({
    source: 'Take é 1',
    preset: 'neutral',
    shots: [{ name: 'run', frames: [0, 3] }],
  });
  const frames = ['f2.EXR', 'f9.exr', 'f10.exr', 'f0100.exr'].map((name) => `Take é 1/${name}`);
  for (const stray of ['._f1.exr', 'Thumbs.db', 'f3.exr.tmp', 'notes 2.txt', 'poster.png', 'preview1.jpg'])
    studio.write(`Take é 1/${stray}`, 'not a frame');
  await oiiotool(
    studio,
    ...frames.map((name, i) => ['--pattern', `constant:color=${i / 4}`, '8x8', '3', '-o', name]),
  );
  assert.match((await studio.batch()).stderr, /gap between f2\.EXR and f9\.exr.*leaving out 1 /s);
  const shown = frames.flatMap((_, i) => [
    `out/run.000${i}.png`,
    '--colorconvert',
    'sRGB',
    'linear',
    '--echo',
    '{TOP.AVGCOLOR}',
  ]);
  const lines = (await oiiotool(studio, shown)).trim().split('\n');
  assert.deepEqual(
    lines.map((line) => Math.round(4 * Number.parseFloat(line))),
    [0, 1, 2, 3],
  );

  studio.write('Take é 1/f09.exr', '');
  assert.match((await studio.batch([], 1)).stderr, /f0?9\.exr and f0?9\.exr have the same number/);
});

test('a preset from Windows gives the clean look; a mistake gets its cause and line', async () => {
  const studio = new Studio({ preset: 'Looks é/LOOK.JSON', shots: [{ name: 'look' }] });
  const preset = (...lines) =>
    ['{', '"tonewire_preset": 1, "params": {', '"grade.lift": [0, 0, 0],', ...lines, '}}'].join('\r\n');
  studio.write('Looks é/my luts/A.CUBE', 'LUT_1D_SIZE 2\r\n0 0 0\r\n1 0.5 1');
  studio.write(
    'Looks é/LOOK.JSON',
    `\ufeff${preset('"lut.file": ".\\\\my luts\\\\A.CUBE",', '\t"exposure.ev": 5E-1')}`,
  );
  await studio.batch();
  assert.deepEqual(studio.manifest().pictures[0].settings.params, {
    'exposure.ev': 0.5,
    'lut.file': 'A.CUBE',
  });

  const mistakes = [
    [preset('"exposure.ev": 0,5'), /line 4, column 17: a comma in a number/],
    [preset('"exposure.ev": NaN'), /line 4, column 16: a bare word/],
    [preset('"exposure.ev":\u00a01'), /line 4, column 15: a no-break space/],
    [preset('"exposure.ev": "0,5"'), /line 4: exposure\.ev must be a number/],
    [preset('"exposure.ev": 1,'), /line 5, column 1: a comma before/],
    [preset('// warmer'), /line 4, column 1: a comment/],
    [preset('“exposure.ev”: 1'), /line 4, column 1: a quote/],
    [preset('"exposure.ev": 1,', '', '"exposure.ev": 2'), /line 6: the key "exposure\.ev" appears twice/],
    [preset('"lut.file": "C:\\\\luts\\\\a.cube"'), /line 4: .*Windows drive/],
    [preset('"lut.file": "my luts\\A.CUBE"'), /line 4, column \d+: an unknown escape/],
    [Buffer.from(`\ufeff${preset('"exposure.ev": 1')}`, 'utf16le'), /UTF-16/],
  ];
  for (const [text, message] of mistakes) {
    studio.write('Looks é/LOOK.JSON', text);
    assert.match((await studio.batch([], 1)).stderr, new RegExp(`LOOK\\.JSON: .*${message.source}`));
  }
  studio.write(
    'job.json',
    '{"source": "chart.exr", "shots": [\n{"name": "[{,", "set": {}},\n{"name": "b", "permute": {\n"exposure.ev": [1,\n99]}}]}',
  );
  assert.match((await studio.batch([], 1)).stderr, /job\.json: line [45]: shot "b", permute/);
});

test('pictures that are cut off or claim a huge size are refused in little memory', async () => {
  const studio = new Studio({});
  const outputs = [
    'a.png',
    'a.jpg',
    'a.hdr',
    'a.exr',
    '--attrib jpeg:progressive 1 -o b.jpg',
    '--compression dwab -o b.exr',
    '--tile 16 16 -o c.exr',
  ];
  await oiiotool(
    studio,
    'chart.exr',
    '--ch',
    'R,G,B',
    ...outputs.map((each) => (each.includes(' ') ? each.split(' ') : ['-o', each])),
  );
  const claim = {
    png(bytes, side) {
      for (const at of [16, 20]) bytes.writeUInt32BE(side, at);
      bytes.writeUInt32BE(crc32(bytes.subarray(12, 29)), 29);
    },
    jpg(bytes, side) {
      let at = 2;
      while (![0xc0, 0xc2].includes(bytes[at + 1])) at += 2 + bytes.readUInt16BE(at + 2);
      for (const field of [5, 7]) bytes.writeUInt16BE(side, at + field);
    },
    hdr: (bytes, side) =>
      Buffer.from(bytes.toString('latin1').replace(/-Y \d+ \+X \d+/, `-Y ${side} +X ${side}`), 'latin1'),
    exr(bytes, side) {
      for (const window of ['dataWindow\0box2i\0', 'displayWindow\0box2i\0'])
        for (const field of [12, 16])
          bytes.writeInt32LE(side - 1, bytes.indexOf(window) + window.length + field);
    },
  };
  const names = [];
  for (const name of studio.list('.').filter((each) => /^[abc]\./.test(each))) {
    names.push(`half-${name}`, `16000-${name}`, `60000-${name}`);
    studio.write(`half-${name}`, studio.read(name).subarray(0, studio.read(name).length >> 1));
    for (const side of [16000, 60000]) {
      const bytes = studio.read(name);
      studio.write(`${side}-${name}`, claim[name.slice(2)](bytes, side) ?? bytes);
    }
  }
  // Once with the address space capped, and once without, to see what is really touched.
  const script = `
import os, resource, subprocess, sys
for cap in (resource.RLIM_INFINITY, 1 << 29):
    for name in sys.argv[2:]:
        limit = lambda: resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
        child = subprocess.Popen([sys.argv[1], "compare", name, "chart.exr"], stderr=subprocess.PIPE, preexec_fn=limit)
        message = child.stderr.read().decode().strip()
        _, status, usage = os.wait4(child.pid, 0)
        print(name, os.waitstatus_to_exitcode(status), usage.ru_maxrss >> 10, message, sep="|")`;
  const lines = (await studio.run(['-c', script, binary, ...names], { program: 'python3' })).stdout
    .trim()
    .split('\n');
  assert.equal(lines.length, 2 * 21);
  for (const line of lines) {
    const [name, status, mebibytes, message] = line.split('|');
    assert.ok(status === '1' && Number(mebibytes) < 200 && message.includes(name), line);
    assert.match(message, /cut off|damaged|limit|memory|premature end/);
  }
});

function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes)
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ ((crc ^ (byte >> bit)) & 1 ? 0xedb88320 : 0);
  return ~crc >>> 0;
}

test('a fitted picture keeps count of a NaN, and shows what the safe picture would', async (t) => {
  const studio = new Studio({});
  for (const value of ['nan', '0']) {
    const spot = [`--fill:color=${value},${value},${value}`, '1x1+33+9'];
    await oiiotool(
      studio,
      '--pattern',
      'constant:color=0.5,0.5,0.5',
      '64x64',
      '3',
      spot,
      '-o',
      `${value}.exr`,
    );
  }
  const daemon = await startDaemon([studio.path('nan.exr')]);
  t.after(() => daemon.stop());
  for (const size of ['32x32', '9x7']) {
    const [spoilt, safe] = await Promise.all(
      ['nan', '0'].map((name) => daemon.call('frame.stats', { source: studio.path(`${name}.exr`), size })),
    );
    assert.deepEqual(spoilt, { ...safe, non_finite: 1 });
  }
});
