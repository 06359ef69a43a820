// The inspector without a token, offline, read-only, after a crash, in a frame, and on a phone.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { test } from 'node:test';
import { launchBrowser, openPage } from './support/browser.mjs';
import { chart, startDaemon, until } from './support/daemon.mjs';
import { eventually, middleOf, withInspector } from './support/inspector.mjs';

const phone = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** Chromium itself logs every connection that fails. */
function expectFailedConnections(ui) {
  const others = ui.errors.filter((text) => !/^(WebSocket connection to|Failed to load resource)/.test(text));
  ui.errors.splice(0, Infinity, ...others);
}

/** Moves fingers from one list of points to another. */
async function swipe(page, from, to) {
  const session = await page.context().newCDPSession(page);
  const between = (share) =>
    from.map(({ x, y }, id) => ({ id, x: x + share * (to[id].x - x), y: y + share * (to[id].y - y) }));
  await session.send('Input.dispatchTouchEvent', { type: 'touchStart', touchPoints: between(0) });
  for (const share of [0.3, 0.6, 1]) {
    await session.send('Input.dispatchTouchEvent', { type: 'touchMove', touchPoints: between(share) });
  }
  await session.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
}

test('access', async (t) => {
  const env = { TONEWIRE_TOKEN: 'a-token-that-outlives-a-restart' };
  let daemon = await startDaemon([chart, '--paused'], { env });
  const browser = await launchBrowser();
  t.after(() => Promise.all([browser.close(), daemon.stop()]));

  await t.test('it asks for a missing or wrong token, keeps it out of the address, and reloads', () =>
    withInspector(browser, daemon, { link: daemon.url }, async (ui) => {
      await ui.page.getByRole('heading', { name: /needs the daemon.s token/ }).waitFor();
      assert.deepEqual(ui.errors, []);
      await ui.page.goto(`${daemon.url}/#token=wrong`);
      await ui.page.getByRole('heading', { name: /refused this token/ }).waitFor();
      expectFailedConnections(ui);
      await ui.type(ui.label('Link or token'), daemon.link);
      await ui.shows();

      const origins = new Set();
      ui.page.on('request', (request) => origins.add(new URL(request.url()).origin));
      await ui.page.reload();
      await ui.shows();
      assert.equal(ui.page.url(), `${daemon.url}/`);
      assert.deepEqual([...origins], [daemon.url]);
    }),
  );

  await t.test('injected script does not run, and another page cannot frame it', async () => {
    const { page, errors } = await openPage(browser, daemon.link);
    await page.evaluate(() => {
      document.body.append(Object.assign(document.createElement('script'), { text: 'window.injected = 1' }));
    });
    await until(() => errors.some((text) => text.includes('script-src')), 'the refusal');
    assert.equal(await page.evaluate(() => window.injected), undefined);

    const framer = http.createServer((_, response) => {
      response.setHeader('content-type', 'text/html').end(`<iframe src="${daemon.link}"></iframe>`);
    });
    await once(framer.listen(0, '127.0.0.1').unref(), 'listening');
    await page.goto(`http://127.0.0.1:${framer.address().port}/`);
    await until(() => errors.some((text) => text.includes('frame-ancestors')), 'the refusal');
    assert.equal(await page.frames()[1].locator('.app').count(), 0);
    await page.close();
    framer.close();
  });

  await t.test('on a phone everything fits, and works by touch', () =>
    withInspector(browser, daemon, phone, async (ui) => {
      const { page } = ui;
      await ui.shows();
      const thumb = await middleOf(ui.row('exposure.ev').getByRole('slider'));
      await swipe(page, [thumb], [{ ...thumb, x: thumb.x + 50 }]);
      await until(async () => (await daemon.call('params.get')).values['exposure.ev'] > 2, 'the slider');

      await ui.button('Pin A').tap();
      await ui.button('Flip').tap();
      for (const name of ['Scopes', 'Timing', 'Activity', 'Controls']) {
        await ui.button(name).tap();
        const astray = await page.$$eval(':is(button, input, select, .drawing):visible', (elements) =>
          elements
            .filter((each) => each.getBoundingClientRect().right > innerWidth)
            .map((each) => each.outerHTML),
        );
        assert.deepEqual(astray, []);
        assert.equal(await page.evaluate(() => innerWidth), phone.viewport.width);
      }

      const width = async () => (await page.locator('.live canvas').boundingBox()).width;
      const before = await width();
      const { x, y } = await middleOf(ui.label('Viewer'));
      const fingers = (gap) => [-gap, gap].map((offset) => ({ x: x + offset, y }));
      await swipe(page, fingers(30), fingers(90));
      await eventually(async () => Math.round((await width()) / before), 3);
      await page.touchscreen.tap(x, y);
      await ui.label('Pixel').waitFor();

      await page.setViewportSize({ width: 740, height: 360 });
      const [picture, controls] = [ui.label('Viewer'), ui.label('Controls')];
      await until(async () => (await picture.boundingBox()).height > 200, 'room for the picture');
      assert.ok((await controls.boundingBox()).x >= (await picture.boundingBox()).width);
    }),
  );

  await t.test('it notices a daemon that falls silent, and offers unsaved tuning after a crash', () =>
    withInspector(browser, daemon, {}, async (ui) => {
      const { sandbox, port } = daemon;
      const banner = ui.page.locator('.banner');
      const field = ui.row('exposure.ev').getByRole('spinbutton');
      const folder = path.join(daemon.env.XDG_DATA_HOME, 'tonewire/presets');
      const kept = () => fs.readFileSync(path.join(folder, `.unsaved-${daemon.pid}`), 'utf8');
      await ui.type(field, '1.625');
      await until(
        async () => (await Promise.resolve().then(kept).catch(String)).includes('1.625'),
        'the backup',
      );

      daemon.child.kill('SIGSTOP');
      await ui.type(field, '2');
      await banner.getByText('Offline').waitFor();
      await daemon.stop('SIGKILL');
      daemon = ui.daemon = await startDaemon([chart, '--paused', '--port', String(port)], { sandbox, env });
      await eventually(() => field.inputValue(), '0');
      await ui.label('Activity').getByText('unsaved tuning').waitFor();
      await ui.button('Restore it').click();
      await ui.holds('exposure.ev', 1.625);
      await banner.waitFor({ state: 'detached' });
      expectFailedConnections(ui);
    }),
  );

  await t.test('it says when it is offline, reconnects by itself, and says when it is read-only', () =>
    withInspector(browser, daemon, {}, async (ui) => {
      const banner = ui.page.locator('.banner');
      const field = ui.row('exposure.ev').getByRole('spinbutton');
      await ui.shows();
      await daemon.stop();
      await banner.getByText('Offline').waitFor();
      assert.ok(await field.isDisabled());

      const args = [
        chart,
        '--paused',
        '--read-only',
        '--set',
        'exposure.ev=-1',
        '--port',
        String(daemon.port),
      ];
      daemon = ui.daemon = await startDaemon(args, { env });
      await banner.getByText('Read-only').waitFor();
      await eventually(() => field.inputValue(), '-1');
      await ui.shows();
      assert.ok(await field.isDisabled());
      assert.ok(await ui.button('Play').isDisabled());
      assert.ok((await ui.download(() => ui.choose('Export', 'PNG'))).data.length > 0);
      expectFailedConnections(ui);
    }),
  );
});
