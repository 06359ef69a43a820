// `tonewire batch`: jobs, names, resuming and shards.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { binary, until } from './support/daemon.mjs';
import { Studio, sha256 } from './support/studio.mjs';

const curve = (top) => `LUT_1D_SIZE 2\n0 0 0\n1 ${top} 1\n`;
const stops = (count) => ({ 'exposure.ev': Array.from({ length: count }, (_, i) => i / count) });

test('pictures get stable, safe names, and a manifest that describes them', async () => {
  const studio = new Studio({
    shots: [
      { name: 'look', permute: { 'exposure.ev': [-1, 0.5], 'tonemap.operator': ['agx'] } },
      { name: '../a b%d/café', format: 'jpeg', quality: 70, targets: ['final', 'bloom'] },
      { name: ' run ', frames: [10, 14, 4], format: 'exr' },
      { name: 'lut', permute: { 'lut.file': ['', 'a/x.cube', 'b/x.cube'] } },
      { name: 'é'.repeat(200) },
    ],
  });
  studio.write('a/x.cube', curve(0.5));
  studio.write('b/x.cube', curve(0.8));
  await studio.batch();
  const { pictures, device } = studio.manifest();
  const names = pictures.map(({ file }) => file).sort();
  assert.deepEqual(studio.list(), [...names, 'manifest.json'].sort());
  assert.match(names.pop(), /^é{80}-[0-9a-f]{16}\.png$/);
  assert.deepEqual(names, [
    '_.-a-b-d-café.jpg',
    '_.-a-b-d-café__bloom.jpg',
    'look__exposure.ev_-1__tonemap.operator_agx.png',
    'look__exposure.ev_0.5__tonemap.operator_agx.png',
    'lut__lut.file_none.png',
    'lut__lut.file_x.cube.png',
    'lut__lut.file_x.cube_2.png',
    'run.0000.exr',
    'run.0001.exr',
  ]);
  assert.ok(device.renderer);
  assert.deepEqual(pictures[0].settings.params, { 'exposure.ev': -1, 'tonemap.operator': 'agx' });
  assert.equal(pictures.at(-1).settings.shot.frame, 14);
  for (const { file, sha256: recorded, render_ms } of pictures) {
    assert.equal(sha256(studio.read('out', file)), recorded);
    assert.ok(render_ms > 0 && !studio.read('out', file).includes(studio.folder));
  }
});

test("--set lies over the job's values and under the shots'; paths start at the job file", async () => {
  const studio = new Studio({});
  const job = {
    source: '../chart.exr',
    size: '8x8',
    preset: 'look.json',
    set: { 'grade.tint': 0.1, 'exposure.ev': 1 },
    shots: [{ name: 'a' }, { name: 'b', size: '20x10', set: { 'exposure.ev': 3 }, preset: null }],
  };
  studio.write('jobs é/JOB.JSON', `\ufeff${JSON.stringify(job, null, '\t').replaceAll('\n', '\r\n')}`);
  studio.write(
    'jobs é/look.json',
    '{"tonewire_preset": 1, "params": {"grade.tint": 0.5, "lens.vignette": 0.5}}',
  );
  const run = await studio.run([
    'batch',
    'jobs é/JOB.JSON',
    '-o',
    'out',
    '--set',
    'exposure.ev=2',
    '--size',
    '32x18',
  ]);
  assert.equal(run.status, 0, run.stderr);
  const [a, b] = studio.manifest().pictures.map(({ settings }) => [settings.shot.size, settings.params]);
  assert.deepEqual(a, ['32x18', { 'exposure.ev': 2, 'grade.tint': 0.1, 'lens.vignette': 0.5 }]);
  assert.deepEqual(b, ['20x10', { 'exposure.ev': 3, 'grade.tint': 0.1 }]);
});

test('a picture is what `capture` makes, and brings its look back', async () => {
  const studio = new Studio({
    shots: [{ name: 'first' }, { name: 'shot', set: { 'lut.file': 'luts/x.cube', 'exposure.ev': 1 } }],
  });
  studio.write('luts/x.cube', curve(0.5));
  await studio.batch();
  const capture = ['capture', 'chart.exr', '--preset', 'out/shot.png', '-o', 'again.png'];
  assert.match((await studio.run(capture)).stderr, /needs the file x\.cube/);
  assert.equal((await studio.run([...capture, '--set', 'lut.file=luts/x.cube'])).status, 0);
  assert.deepEqual(studio.read('again.png'), studio.read('out/shot.png'));
});

test('the whole job is checked first, and an error names the shot and the field', async () => {
  const faults = [
    [{ set: { 'exposure.ve': 1 } }, /"bad", set: .*exposure\.ev/],
    [{ permute: { 'exposure.ev': [0, 99] } }, /"bad", permute: .*16/],
    [{ permute: { 'exposure.ev': [1, 1] } }, /"bad", permute: .*twice/],
    [{ frme: 3 }, /"bad": .*did you mean "frame"/],
    [{ frame: 1.5 }, /"bad", frame: must be a whole number/],
    [{ frames: [5, 2] }, /"bad", frames: must be \[first, last\]/],
    [{ frames: [1, 1_000_000] }, /"bad": .*limit of 1000000 pictures/],
    [{ size: '16385x2' }, /"bad", size: .*16384/],
    [{ source: 'absent.exr' }, /"bad", source: .*absent\.exr/],
    [{ targets: ['finl'] }, /"bad", targets: .*final/],
    [{ turntable: 4 }, /"bad", turntable: .*no camera/],
    [{ name: 'GOOD' }, /"GOOD", name: .*also the file of shot 1/],
    [{ name: 7 }, /shot 2, name/],
  ];
  const studio = new Studio({});
  for (const [fault, message] of faults) {
    studio.job({ shots: [{ name: 'good' }, { name: 'bad', ...fault }] });
    assert.match((await studio.batch([], 1)).stderr, message);
    assert.ok(!fs.existsSync(studio.path('out')));
  }
  for (const shard of ['0/2', '3/2', '1', 'a/b']) await studio.batch(['--shard', shard], 2);
  studio.job({ format: 'exr', shots: [{ name: 'chart' }] });
  assert.match((await studio.batch(['-o', '.'], 1)).stderr, /"chart", source: .*overwrite/);
});

test('only what is missing, damaged or changed is made again', async () => {
  const shots = [
    { name: 'plain' },
    { name: 'gone' },
    { name: 'torn' },
    { name: 'lut', set: { 'lut.file': 'x.cube' } },
  ];
  const studio = new Studio({ shots });
  const redone = async (args) => {
    await studio.batch(args);
    return studio.manifest().pictures.flatMap(({ name, reused }) => (reused ? [] : name));
  };
  studio.write('x.cube', curve(0.5));
  await studio.batch();
  assert.deepEqual(await redone(), []);
  fs.rmSync(studio.path('out/gone.png'));
  fs.truncateSync(studio.path('out/torn.png'), 100);
  studio.write('x.cube', curve(0.6));
  assert.deepEqual(await redone(), ['gone', 'torn', 'lut']);

  studio.write('chart.exr', Buffer.concat([studio.read('chart.exr'), Buffer.from('changed')]));
  assert.equal((await redone()).length, 4);
  fs.copyFileSync(binary, studio.path('other-build'));
  fs.appendFileSync(studio.path('other-build'), 'changed');
  const other = await studio.run(['batch', 'job.json', '-o', 'out'], { program: studio.path('other-build') });
  assert.match(other.stdout, /4 rendered/);
  await studio.batch(['--device', 'software']);
  const env = { LP_NATIVE_VECTOR_WIDTH: '128', MESA_GL_VERSION_OVERRIDE: '4.6' };
  assert.match(
    (await studio.run(['batch', 'job.json', '-o', 'out', '--device', 'software'], { env })).stdout,
    /4 rendered/,
  );
});

test('a killed job loses no finished picture, and ends with the same bytes', async () => {
  const studio = new Studio({ shots: [{ name: 'look', permute: stops(120) }] });
  const child = studio.spawn(['batch', 'job.json', '-o', 'out']);
  await until(() => fs.existsSync(studio.path('out')) && studio.list().length > 8);
  child.kill('SIGKILL');
  await child.ended;
  const finished = Object.keys(studio.pictures()).length;
  assert.match(
    (await studio.batch()).stdout,
    new RegExp(` ${120 - finished} rendered, ${finished} up to date`),
  );
  // Memory that starts out otherwise must not change a byte.
  await studio.run(['batch', 'job.json', '-o', 'whole'], { env: { MALLOC_PERTURB_: '250' } });
  assert.deepEqual(studio.list(), studio.list('whole'));
  assert.deepEqual(studio.pictures(), studio.pictures('whole'));
});

test('shards under GNU parallel share a folder, keep scenes together, and add up to the whole', async () => {
  const studio = new Studio({
    source: 'roads',
    size: '64x36',
    warmup: 2,
    shots: [
      { name: 'look', permute: { 'exposure.ev': [0, 1], 'taa.blend': [0.1, 0.5] } },
      { name: 'spin', turntable: 3 },
      { name: 'late', set: { 'grade.tint': 0.2 } },
    ],
  });
  await studio.batch(['-o', 'whole', '--against', 'approved', '--update']);
  studio.write('approved/stray.png', studio.read('approved/late.png'));
  const command = [binary, 'batch', 'job.json', '-o', 'out', '--against', 'approved', '--shard', '{}/3'];
  const run = await studio.run(['--will-cite', '-q', '-j3', ...command, ':::', '1', '2', '3'], {
    program: 'parallel',
  });
  assert.equal(run.status, 1, 'only the first shard reports the stray picture');
  assert.deepEqual(studio.pictures(), studio.pictures('whole'));
  assert.notDeepEqual(studio.read('out/spin.0000.png'), studio.read('out/spin.0001.png'));
  const shards = [1, 2, 3].map((i) =>
    studio.manifest(`out/manifest-${i}-of-3.json`).pictures.map(({ file }) => file),
  );
  assert.equal(shards.flat().length, 8);
  assert.deepEqual(shards[0].slice(0, 3), [
    'look__exposure.ev_0__taa.blend_0.1.png',
    'look__exposure.ev_1__taa.blend_0.1.png',
    'late.png',
  ]);
  assert.match(studio.read('out/junit-2-of-3.xml').toString(), /tests="3" failures="0"/);
  assert.ok(fs.existsSync(studio.path('out/report-3-of-3.html')));
  assert.match((await studio.batch()).stdout, /0 rendered, 8 up to date/);
  assert.match((await studio.batch(['--shard', '9/9', '--against', 'approved'])).stdout, /0 rendered, 0 up/);
});

test('a disk that takes no more gives a clear error and no half-written picture', async () => {
  const studio = new Studio({ size: '320x180', shots: [{ name: 'look', permute: stops(5) }] });
  await studio.batch(['-o', 'warm']); // the shader cache is under the same limit
  const script = `ulimit -f 16; exec "$0" batch job.json -o out`;
  const run = await studio.run(['-c', script, binary], { program: 'sh' });
  assert.equal(run.status, 1);
  assert.match(run.stderr, /cannot write .*look.*\.png: File too large/);
  assert.deepEqual(
    studio.list().filter((name) => !name.startsWith('.manifest')),
    [],
  );
});

test('progress is a bar with the time left on a terminal, and plain lines elsewhere', async () => {
  const studio = new Studio({ shots: [{ name: 'look', permute: stops(2000) }] });
  // Progress waits a moment before it shows, so the job is held for that long, and ended once it has.
  const script = `
import glob, os, pty, signal, subprocess, sys, time
ours, theirs = pty.openpty() if sys.argv[2] == "terminal" else os.pipe()
child = subprocess.Popen([sys.argv[1], "batch", "job.json", "-o", sys.argv[2]], stderr=theirs)
os.close(theirs)
while not glob.glob(sys.argv[2] + "/*.png"):
    time.sleep(0.005)
child.send_signal(signal.SIGSTOP)
time.sleep(2.1)
child.send_signal(signal.SIGCONT)
shown = b""
while b" left" not in shown:
    shown += os.read(ours, 999) or sys.exit("no progress")
child.terminate()
sys.stdout.buffer.write(shown)
sys.exit(child.wait())`;
  const [bar, lines] = await Promise.all(
    ['terminal', 'pipe'].map((kind) => studio.run(['-c', script, binary, kind], { program: 'python3' })),
  );
  assert.match(bar.stdout, /\r\[#+-+\] pictures \d+%, \d+:\d\d left/);
  assert.match(lines.stdout, /^pictures: \d+%, \d+:\d\d left\n/m);
  assert.ok(!lines.stdout.includes('\r'));
  assert.deepEqual([bar.status, lines.status], [1, 1], 'a job that was cut short has failed');
});
