// The inspector in Chromium: its size, its delay, a viewer on a slow link, and memory while it streams.
// Usage: node tests/bench/inspector.mjs [--seconds 10] [--source roads] [--size WxH] [--json FILE]
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { launchBrowser, openPage } from '../e2e/support/browser.mjs';
import { startDaemon } from '../e2e/support/daemon.mjs';
import { residentMiB } from '../e2e/support/sockets.mjs';
import { figure, printTable } from './table.mjs';

const MOVES = 20;
const WATCH_MS = 3000;
const SLOW_BYTES_A_SECOND = 125_000;

const text = { type: 'string' };
const { values: options } = parseArgs({ options: { seconds: text, source: text, size: text, json: text } });
const { seconds = 10, source = 'roads', size } = options;

const quantile = (values, share) =>
  [...values].sort((a, b) => a - b)[Math.round(share * (values.length - 1))];

/** Runs in the page: notes each live picture as it is drawn, and when the last key came and what it changed. */
function listen() {
  const now = () => performance.timeOrigin + performance.now();
  const heard = { drawn: [], pressedAt: 0, revision: Infinity };
  let header;
  window.heard = heard;
  window.WebSocket = class extends WebSocket {
    constructor(url) {
      super(url);
      this.addEventListener('message', ({ data }) => {
        if (typeof data !== 'string' || data.length > 1000) return;
        const { method, params } = JSON.parse(data);
        if (method === 'stream.frame') header = params;
        if (method === 'event.params') heard.revision = params.revision;
      });
    }
  };
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...args) {
    drawImage.apply(this, args);
    if (this.canvas.closest('.live')) heard.drawn.push({ ...header, at: now() });
  };
  const press = ({ timeStamp }) =>
    Object.assign(heard, { pressedAt: performance.timeOrigin + timeStamp, revision: Infinity });
  addEventListener('keydown', press, { capture: true });
}

async function openListening(browser, link) {
  const { page } = await openPage(browser, 'about:blank');
  await page.addInitScript(listen);
  await page.goto(link);
  await page.waitForFunction(() => window.heard.drawn.length, null, { polling: 50 });
  return page;
}

const drawnOn = (page) => page.evaluate(() => window.heard.drawn);

/** Every file that the page loaded, in kB. */
async function pageSize(page, daemon) {
  const loaded = await page.evaluate(() => performance.getEntriesByType('resource').map(({ name }) => name));
  const routes = new Set(['/', ...loaded.map((url) => new URL(url).pathname)]);
  let bytes = 0;
  for (const route of routes) bytes += gzipSync((await daemon.request(route)).body).length;
  return bytes / 1000;
}

/** From a key on the exposure slider to the first picture with its revision, beside a frame's render time. */
async function sliderDelay(page, daemon) {
  const answer = async () => {
    const { heard } = window;
    for (;;) {
      const shown = heard.drawn.find(({ revision }) => revision >= heard.revision);
      if (shown) return shown.at - heard.pressedAt;
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  };
  await page.locator('[data-param="exposure.ev"] .slider').focus();
  const [delays, renders] = [[], []];
  for (let move = 0; move < MOVES; move++) {
    await sleep((move * 37) % 100); // at every phase of the frame and of the scopes' work
    await page.keyboard.press(move % 2 ? 'ArrowLeft' : 'ArrowRight');
    delays.push(await page.evaluate(answer));
    const { passes } = await daemon.call('timing.get');
    renders.push(passes.reduce((sum, { gpu_ms }) => sum + gpu_ms.last, 0));
  }
  return {
    median_ms: quantile(delays, 0.5),
    p90_ms: quantile(delays, 0.9),
    render_ms: quantile(renders, 0.5),
  };
}

/** A tunnel to the daemon whose way back is slow. Returns its link. */
async function slowLink(daemon) {
  const tunnel = net.createServer((near) => {
    const far = net.connect(daemon.port, '127.0.0.1');
    for (const end of [near, far]) end.on('error', () => {});
    near.on('close', () => far.destroy()).pipe(far);
    far.on('data', async (bytes) => {
      far.pause();
      await sleep((1000 * bytes.length) / SLOW_BYTES_A_SECOND);
      near.write(bytes, () => far.resume());
    });
  });
  await once(tunnel.listen(0, '127.0.0.1').unref(), 'listening');
  return daemon.link.replace(`:${daemon.port}/`, `:${tunnel.address().port}/`);
}

async function picturesASecond(page) {
  const start = Date.now();
  await sleep(WATCH_MS);
  const drawn = (await drawnOn(page)).filter(({ at }) => at >= start);
  return (1000 * (drawn.length - 1)) / (drawn.at(-1)?.at - drawn[0]?.at);
}

/** A picture is old if the fast viewer had a later frame by the time that the slow one asked for it. */
async function slowViewer(browser, fast, daemon) {
  const alone = await picturesASecond(fast);
  const slow = await openListening(browser, await slowLink(daemon));
  const [beside, own] = await Promise.all([picturesASecond(fast), picturesASecond(slow)]);
  const [its, others] = [await drawnOn(slow), await drawnOn(fast)];
  await slow.close();
  const old = its
    .slice(1)
    .filter(({ frame }, i) => others.some((each) => each.at < its[i].at && each.frame > frame));
  return { alone_fps: alone, beside_fps: beside, slow_fps: own, pictures: its.length, old: old.length };
}

/** In MiB: the medians of the second and the last quarter of the time. The first quarter warms up. */
async function memory(browser, daemon) {
  const { page, errors } = await openPage(browser, daemon.link);
  const [tab, system] = [await page.context().newCDPSession(page), await browser.newBrowserCDPSession()];
  const samples = [];
  const SAMPLES = 12;
  for (let i = 0; i < SAMPLES; i++) {
    await page.getByRole('button', { name: i % 3 === 1 ? 'Timing' : 'Scopes' }).click();
    await daemon.call('params.set', { values: { 'exposure.ev': i / SAMPLES } });
    await sleep((1000 * seconds) / SAMPLES);
    await tab.send('HeapProfiler.collectGarbage');
    const { processInfo } = await system.send('SystemInfo.getProcessInfo');
    samples.push({
      heap: (await tab.send('Runtime.getHeapUsage')).usedSize / 2 ** 20,
      browser: processInfo.reduce((sum, { id }) => sum + residentMiB(id), 0),
      daemon: residentMiB(daemon.pid),
    });
  }
  if (errors.length) throw new Error(errors.join('\n'));
  const during = (name, quarter) =>
    quantile(
      samples.slice(3 * quarter, 3 * quarter + 3).map((sample) => sample[name]),
      0.5,
    );
  return Object.fromEntries(
    Object.keys(samples[0]).map((name) => [name, [during(name, 1), during(name, 3)]]),
  );
}

function print({ device, width, height, page_kb, paused, playing, slow, memory_mib }) {
  const ms = (value) => figure(value, ' ms');
  const delay = (state, { median_ms, p90_ms, render_ms }) => [
    `slider to picture, ${state}`,
    `${ms(median_ms)} (p90 ${ms(p90_ms)})`,
    `a frame's ${ms(render_ms)} + 20 ms`,
  ];
  const growth = (what, [early, late]) => [
    `${what} over ${seconds} s of streaming`,
    `${early.toFixed(1)} to ${late.toFixed(1)} MiB`,
    'flat',
  ];
  console.log(`The inspector: ${source} at ${width}x${height} on ${device}\n`);
  printTable(
    ['', 'measured', 'target'],
    [
      ['page, gzipped', figure(page_kb, ' kB'), 'under 200 kB'],
      delay('paused', paused),
      delay('playing', playing),
      ['viewer on 1 Mbit/s', figure(slow.slow_fps, ' a second'), 'fewer pictures'],
      ['its old pictures', `${slow.old} of ${slow.pictures}`, 'none'],
      [
        'a fast viewer beside it',
        figure(slow.beside_fps, ' a second'),
        `${figure(slow.alone_fps)}, as alone`,
      ],
      growth("page's heap", memory_mib.heap),
      growth("Chromium's processes", memory_mib.browser),
      growth('daemon', memory_mib.daemon),
    ],
  );
}

const daemon = await startDaemon([source, '--paused', ...(size ? ['--size', size] : [])]);
const browser = await launchBrowser();
try {
  const page = await openListening(browser, daemon.link);
  const { width, height } = await daemon.call('frame.capture', { settle: true });
  const results = { device: (await daemon.call('system.info')).device.renderer, width, height };
  results.page_kb = await pageSize(page, daemon);
  results.paused = await sliderDelay(page, daemon);
  await daemon.call('loop.resume');
  results.playing = await sliderDelay(page, daemon);
  results.slow = await slowViewer(browser, page, daemon);
  await page.close();
  results.memory_mib = await memory(browser, daemon);
  print(results);
  if (options.json) fs.writeFileSync(options.json, `${JSON.stringify(results, null, 2)}\n`);
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
