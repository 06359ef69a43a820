// The inspector on a program that embeds the library: examples/embed, on a private Xvfb.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { test } from 'node:test';
import { launchBrowser } from './support/browser.mjs';
import { Sandbox, startDaemon, until } from './support/daemon.mjs';
import { built } from './support/hosts.mjs';
import { withInspector } from './support/inspector.mjs';

/** Runs in the page: the mean of the green channel, 0..1. */
function meanLevel(canvas) {
  const { data } = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
  return data.reduce((sum, value, i) => sum + (i % 4 === 1 ? value : 0), 0) / (255 * (data.length / 4));
}

test("a host's parameter, target and timed section appear like the stack's own", async (t) => {
  const sandbox = new Sandbox();
  const screen = ['-displayfd', '1', '-screen', '0', '200x120x24', '-nolisten', 'tcp'];
  const display = sandbox.spawn(screen, { program: 'Xvfb' });
  const env = { DISPLAY: `:${Number(await once(display.stdout, 'data'))}` };
  const browser = await launchBrowser();
  const host = await startDaemon(['96x54'], { program: built('tests/hosts/embed/embed'), sandbox, env });
  t.after(() => Promise.all([browser.close(), host.stop().finally(() => display.kill())]));
  await host.call('loop.pause');
  await host.call('presets.load', { name: 'neutral' });

  await withInspector(browser, host, {}, async (ui) => {
    const seen = () => ui.page.locator('.live canvas').evaluate(meanLevel);
    const matches = async () => {
      const level = (await host.call('frame.stats')).mean_rgb[1];
      await until(async () => Math.abs((await seen()) - level) < 0.01, `a mean level of ${level}`);
      return level;
    };
    const lit = await matches();
    await ui.unfold('host');
    await ui.type(ui.row('host.lamp').getByRole('spinbutton'), '0');
    await ui.holds('host.lamp', 0);
    const dark = await matches();
    assert.ok(dark < lit - 0.05);
    await ui.label('Target').selectOption('normals');
    await until(async () => Math.abs((await seen()) - dark) > 0.05, "the host's target");
    await ui.button('Timing').click();
    await ui.label('Passes').getByText('cubes').waitFor();
    assert.ok(await ui.button('Size').isDisabled());
  });
});
