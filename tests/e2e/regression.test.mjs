// `tonewire batch --against`, its reports in a real browser, and `tonewire compare`.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { test } from 'node:test';
import { pathToFileURL } from 'node:url';
import { launchBrowser, openPage } from './support/browser.mjs';
import { repository } from './support/daemon.mjs';
import { Studio } from './support/studio.mjs';

const against = ['--against', 'approved'];
const verdicts = (studio) =>
  Object.fromEntries(studio.manifest().pictures.map(({ name, verdict }) => [name, verdict]));

async function approved(job) {
  const studio = new Studio({ source: `${repository}/tests/reference/inputs/dusk.exr`, ...job });
  await studio.batch([...against, '--update']);
  return studio;
}

test('a quarter stop and a small broken object fail; other dither passes', async () => {
  const studio = await approved({ size: '640x360', shots: [{ name: 'shot' }] });
  const before = studio.pictures('approved');
  assert.match((await studio.batch(against)).stdout, /all match/);
  for (const ev of [0.25, -0.25]) await studio.batch([...against, '--set', `exposure.ev=${ev}`], 1);
  assert.deepEqual(studio.list('out/differences'), ['shot.png.flip.png']);
  await studio.batch([...against, '--set', 'output.dither=false']);
  assert.deepEqual(studio.list('out/differences'), []);
  assert.deepEqual(studio.pictures('approved'), before);

  const paint = ['approved/shot.png', '--fill:color=0.2,0.2,0.2', '8x8+300+100', '-o', 'approved/shot.png'];
  assert.equal((await studio.run(paint, { program: 'oiiotool' })).status, 0);
  assert.match((await studio.batch(against, 1)).stderr, /mean FLIP is 0\.000.* worst patch, at 29\d,9\d/);
});

test('on the device that made the approved pictures, the patch limit is strict', async () => {
  const studio = await approved({ size: '160x90', shots: [{ name: 'shot' }] });
  const manifest = studio.read('approved/manifest.json').toString();
  await studio.batch([...against, '--update']);
  assert.equal(studio.read('approved/manifest.json').toString(), manifest);

  const soft = [...against, '--set', 'fxaa.enabled=true'];
  assert.match((await studio.batch(soft, 1)).stderr, /\(limit 0\.06\)/);
  await studio.batch([...soft, '--max-patch', '0.25']);
  studio.write('approved/manifest.json', manifest.replace('"renderer":"', '"renderer":"another '));
  await studio.batch(soft);
});

test('only --update writes to the approved folder, and removes only pictures of ours', async () => {
  const studio = await approved({ shots: [{ name: 'kept' }, { name: 'dropped' }] });
  const before = studio.pictures('approved');
  fs.symlinkSync('approved', studio.path('link'));
  for (const output of ['approved', './approved/', 'link', 'approved/new/inside', 'out/../approved'])
    assert.match((await studio.batch(['-o', output, ...against], 2)).stderr, /approved folder/);
  await studio.batch(['-o', 'new', '--against', './new/.', '--update'], 2);
  await studio.batch(['--update'], 2);
  assert.match((await studio.batch(['--against', 'aproved'], 1)).stderr, /no approved folder/);

  studio.job({ shots: [{ name: 'kept' }, { name: 'added' }] });
  await studio.batch(against, 1);
  assert.deepEqual(studio.list('approved'), [...Object.keys(before), 'manifest.json']);
  assert.deepEqual(studio.pictures('approved'), before);

  studio.write('approved/holiday.jpg', 'not ours');
  assert.match((await studio.batch([...against, '--update'], 1)).stderr, /holiday\.jpg is extra/);
  assert.deepEqual(studio.list('approved'), ['added.png', 'holiday.jpg', 'kept.png', 'manifest.json']);
  fs.rmSync(studio.path('approved/holiday.jpg'));
  await studio.batch(against);
});

test('the reports say what failed, and the page stands alone', async (t) => {
  const odd = '<img src=x onerror=alert(1)>&"\u0007';
  const shots = [{ name: 'same' }, { name: odd }, { name: 'resized' }, { name: 'torn' }, { name: 'extra' }];
  const studio = await approved({ shots });
  shots[1].set = { 'exposure.ev': 1 };
  shots[2].size = '64x36';
  shots[4].name = 'new';
  studio.job({ source: `${repository}/tests/reference/inputs/dusk.exr`, shots });
  fs.truncateSync(studio.path('approved/torn.png'), 5000);
  fs.writeFileSync(
    Buffer.concat([Buffer.from(studio.path('approved/caf')), Buffer.from('\xe9.png', 'latin1')]),
    '',
  );
  await studio.batch(against, 1);
  assert.deepEqual(Object.values(verdicts(studio)).sort(), [
    'different',
    'missing',
    'same',
    'uncomparable',
    'uncomparable',
  ]);

  const browser = await launchBrowser();
  t.after(() => browser.close());
  studio.write('elsewhere/report.html', studio.read('out/report.html'));
  const { page, errors } = await openPage(browser, pathToFileURL(studio.path('elsewhere/report.html')).href);
  assert.equal(await page.textContent('h1'), '6 of 7 pictures failed');
  const worst = page.locator('section').first();
  assert.equal(await worst.locator('q').textContent(), odd.replace('\u0007', '?'));
  assert.deepEqual(
    (await worst.locator('td').allTextContents()).map((text) => text.trim()),
    ['exposure.ev', '0', '1'],
  );
  const loaded = await page.$$eval('img', (all) =>
    all.map((img) => img.naturalWidth > 0 && img.src.startsWith('data:')),
  );
  assert.deepEqual(loaded, Array(8).fill(true));

  const wipe = worst.locator('.wipe');
  const { width, height } = await wipe.boundingBox();
  await wipe.click({ position: { x: width / 4, y: height / 2 } });
  assert.match(
    await wipe.locator('.rendered').evaluate((img) => getComputedStyle(img).clipPath),
    / 2[3-6](\.5)?%/,
  );
  assert.ok((await worst.locator('.map i').boundingBox()).width > 0);
  assert.deepEqual(errors, []);

  const xml = new TextDecoder('utf-8', { fatal: true }).decode(studio.read('out/junit.xml'));
  const counts = await page.evaluate((text) => {
    const parsed = new DOMParser().parseFromString(text, 'application/xml');
    return ['parsererror', 'testcase', 'failure'].map((tag) => parsed.querySelectorAll(tag).length);
  }, xml);
  assert.deepEqual(counts, [0, 7, 6]);
});

test('compare prints its figures, writes a map, and needs no OpenGL', async () => {
  const studio = new Studio({});
  const picture = (name) => `${repository}/tests/reference/expected/${name}.png`;
  const compare = (...args) =>
    studio.run(['compare', ...args], { env: { __EGL_VENDOR_LIBRARY_FILENAMES: '/none' } });
  const same = await compare('chart.exr', 'chart.exr');
  assert.equal(same.status, 0);
  assert.deepEqual(JSON.parse(same.stdout), {
    ...JSON.parse(same.stdout),
    flip_mean: 0,
    psnr: null,
    hdr: true,
    same: true,
  });

  const pair = [picture('tonemap-aces'), picture('tonemap-agx')];
  const other = await compare(...pair, '--map', 'map.png');
  const { flip_mean, worst, psnr } = JSON.parse(other.stdout);
  assert.equal(other.status, 1);
  assert.ok(flip_mean > 0.1 && worst.flip_mean > flip_mean && psnr < 30 && studio.read('map.png').length > 0);
  assert.equal((await compare(...pair, '--max-mean', '1', '--max-patch', '1')).status, 0);
  assert.equal((await compare(...pair, '--max-mean', 'nan')).status, 2);
  const sizes = await compare(picture('tonemap-aces'), picture('downscale'));
  assert.equal(sizes.status, 1);
  assert.match(sizes.stderr, /differ in size/);
});
