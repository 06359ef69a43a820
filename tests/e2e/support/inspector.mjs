// The inspector in real Chromium, against a real daemon.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { openPage } from './browser.mjs';
import { until } from './daemon.mjs';

/** Asking the page is dear. */
const POLL_MS = 30;

/** Polls until `read` gives `expected`. */
export async function eventually(read, expected) {
  let last;
  const arrived = async () => {
    last = await read();
    return isDeepStrictEqual(last, expected) || sleep(POLL_MS, false);
  };
  await until(arrived).catch((error) => {
    assert.deepEqual(last, expected);
    throw error;
  });
}

/** Runs in the page. */
async function differenceFromPng([base64, layer]) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const pictures = [
    await createImageBitmap(new Blob([bytes]), { colorSpaceConversion: 'none' }),
    document.querySelector(`.${layer} canvas`),
  ];
  const [a, b] = pictures.map((picture) => {
    const context = new OffscreenCanvas(picture.width, picture.height).getContext('2d');
    context.drawImage(picture, 0, 0);
    return context.getImageData(0, 0, picture.width, picture.height).data;
  });
  return a.length === b.length
    ? a.reduce((most, value, i) => Math.max(most, Math.abs(value - b[i])), 0)
    : 255;
}

/** Runs in the page. */
async function readPng(base64) {
  const bitmap = await createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
  const context = new OffscreenCanvas(1, 1).getContext('2d');
  context.drawImage(bitmap, 0, 0);
  return [...context.getImageData(0, 0, 1, 1).data.subarray(0, 3)];
}

export class Inspector {
  /** The JSON messages on the page's WebSockets. */
  sent = [];
  received = [];

  /** `options` are Playwright's for a context, and `link` in place of the daemon's. */
  static async open(browser, daemon, { link = daemon.link, ...options } = {}) {
    const inspector = Object.assign(
      new Inspector(),
      { daemon },
      await openPage(browser, 'about:blank', options),
    );
    inspector.page.on('websocket', (socket) => {
      const into =
        (list) =>
        ({ payload }) =>
          typeof payload === 'string' && list.push(JSON.parse(payload));
      socket.on('framesent', into(inspector.sent)).on('framereceived', into(inspector.received));
    });
    await inspector.page.goto(link);
    return inspector;
  }

  /** Fails if the console has reported an error. */
  async close() {
    await this.page.close();
    assert.deepEqual(this.errors, []);
  }

  get frames() {
    return this.received.filter(({ method }) => method === 'stream.frame').map(({ params }) => params);
  }

  label(name) {
    return this.page.getByLabel(name, { exact: true });
  }

  button(name) {
    return this.page.getByRole('button', { name, exact: true });
  }

  row(name) {
    return this.page.locator(`[data-param="${name}"]`);
  }

  async unfold(group) {
    const fold = this.page.locator(`[data-group="${group}"] .fold`);
    if ((await fold.getAttribute('aria-expanded')) === 'false') await fold.click();
  }

  async type(field, text) {
    await field.fill(text);
    await field.press('Enter');
  }

  async choose(menu, item) {
    await this.button(menu).click();
    await this.button(item).click();
  }

  /** The name and contents of what `action` downloads. */
  async download(action) {
    const [download] = await Promise.all([this.page.waitForEvent('download'), action()]);
    return { name: download.suggestedFilename(), data: fs.readFileSync(await download.path()) };
  }

  async drop(name, data) {
    const dataTransfer = await this.page.evaluateHandle(
      ([name, base64]) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))], name));
        return transfer;
      },
      [name, Buffer.from(data).toString('base64')],
    );
    await this.page.dispatchEvent('.app', 'dragenter', { dataTransfer });
    await this.page.getByText('Drop to open').waitFor();
    await this.page.dispatchEvent('.app', 'drop', { dataTransfer });
  }

  /** Waits until the daemon holds this value. */
  holds(name, value) {
    return eventually(async () => (await this.daemon.call('params.get')).values[name], value);
  }

  /** Waits until a layer of the viewer is, to the last bit, what `frame.capture` gives for `options`. */
  async shows(options = {}, layer = 'live') {
    await this.page.locator(`.${layer} canvas`).waitFor();
    const { data } = await this.daemon.call('frame.capture', { settle: true, ...options });
    await eventually(() => this.page.evaluate(differenceFromPng, [data, layer]), 0);
  }

  /** Where the middle of an output pixel is on the page. */
  async pointOf(x, y) {
    const { width, height } = await this.daemon.call('loop.status');
    const box = await this.page.locator('.live canvas').boundingBox();
    return { x: box.x + ((x + 0.5) * box.width) / width, y: box.y + ((y + 0.5) * box.height) / height };
  }

  /** The colour on the screen. */
  async colorAt({ x, y }) {
    const png = await this.page.screenshot({
      clip: { x: Math.floor(x), y: Math.floor(y), width: 1, height: 1 },
    });
    return this.page.evaluate(readPng, png.toString('base64'));
  }

  async drag(from, dx, dy, steps = 4) {
    await this.page.mouse.move(from.x, from.y);
    await this.page.mouse.down();
    await this.page.mouse.move(from.x + dx, from.y + dy, { steps });
    await this.page.mouse.up();
  }
}

export async function middleOf(locator) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

/** Runs `body` with a new page, which is closed afterwards and must have reported no error. */
export async function withInspector(browser, daemon, options, body) {
  const inspector = await Inspector.open(browser, daemon, options);
  try {
    await body(inspector);
  } finally {
    await inspector.close();
  }
}
