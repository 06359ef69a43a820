// The inspector in Chromium: its size, its delay, a viewer on a slow link, and memory while it streams.
// Usage: node tests/bench/inspector.mjs [--seconds 10] [--source roads] [--size WxH] [--json FILE]
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { gzipSync } from 'node:zlib';
import { launchBrowser, openPage } from '../e2e/support/browser.mjs';
import { Daemon, startDaemon } from '../e2e/support/daemon.mjs';
import { residentMiB } from '../e2e/support/sockets.mjs';
import { figure, printTable } from './table.mjs';

const MOVES = 20;
const TURNS = 3;
const SLOW_BYTES_A_SECOND = 125_000;

const text = { type: 'string' };
const { values: options } = parseArgs({ options: { seconds: text, source: text, size: text, json: text } });
const { seconds = 10, source = 'roads', size } = options;
const turnMs = Math.max(1500, 15 * seconds);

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

/** A tunnel to the daemon whose way back is slow. */
async function throughSlowLink(daemon) {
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
  const url = `http://127.0.0.1:${tunnel.address().port}`;
  return new Daemon(daemon.sandbox, daemon.child, { url, token: daemon.token });
}

/** The spans between pictures, for one turn. */
async function spansOn(page) {
  const start = Date.now();
  await sleep(turnMs);
  const times = (await drawnOn(page)).map(({ at }) => at).filter((at) => at >= start);
  return times.slice(1).map((at, i) => at - times[i]);
}

const rate = (spans) => (1000 * spans.length) / spans.reduce((sum, span) => sum + span, 0);

/**
 * The page takes turns alone and beside a slow viewer. That is a bare client, since its browser would not run on
 * these cores. A picture is old if the page had a later frame by the time that the slow viewer asked for it.
 */
async function slowViewer(page, daemon) {
  const far = await throughSlowLink(daemon);
  const [alone, beside, pairs] = [[], [], []];
  for (let turn = 0; turn < TURNS; turn++) {
    alone.push(...(await spansOn(page)));
    const slow = await far.connect();
    let header, last;
    slow.on('stream.frame', (params) => (header = params));
    slow.on('binary', () => {
      const picture = { frame: header.frame, at: Date.now() };
      if (last) pairs.push([last, picture]);
      last = picture;
      slow.notify('stream.ack');
    });
    await slow.call('stream.start');
    beside.push(...(await spansOn(page)));
    await slow.close();
  }
  const drawn = await drawnOn(page);
  const old = pairs.filter(([last, next]) =>
    drawn.some(({ at, frame }) => at < last.at && frame > next.frame),
  );
  const slow_fps = rate(pairs.map(([last, next]) => next.at - last.at));
  return {
    alone_fps: rate(alone),
    beside_fps: rate(beside),
    slow_fps,
    pictures: pairs.length,
    old: old.length,
  };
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
      ['the page beside it', figure(slow.beside_fps, ' a second'), `${figure(slow.alone_fps)}, as alone`],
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
  results.slow = await slowViewer(page, daemon);
  await page.close();
  results.memory_mib = await memory(browser, daemon);
  print(results);
  if (options.json) fs.writeFileSync(options.json, `${JSON.stringify(results, null, 2)}\n`);
} finally {
  await Promise.all([browser.close(), daemon.stop()]);
}
