// The inspector's controls, and several clients at once.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { launchBrowser } from './support/browser.mjs';
import { chart, repository, Sandbox, startDaemon } from './support/daemon.mjs';
import { eventually, Inspector, middleOf, withInspector } from './support/inspector.mjs';

test('the controls', async (t) => {
  const sandbox = new Sandbox();
  const passFile = path.join(sandbox.cwd, 'letterbox.glsl');
  const passText = fs.readFileSync(path.join(repository, 'examples/passes/letterbox.glsl'), 'utf8');
  fs.writeFileSync(passFile, passText);
  const daemon = await startDaemon([chart, '--paused', '--pass', passFile], { sandbox });
  const browser = await launchBrowser();
  t.after(() => Promise.all([browser.close(), daemon.stop()]));
  const ui = await Inspector.open(browser, daemon);
  const { page } = ui;
  const ev = ui.row('exposure.ev');
  const [evSlider, evField] = [ev.getByRole('slider'), ev.getByRole('spinbutton')];
  const names = (selector) => page.$$eval(selector, (rows) => rows.map((row) => row.dataset.param).sort());
  const listed = async () => (await daemon.call('params.list')).params.map(({ name }) => name).sort();

  await t.test('every parameter has a row, folded or not, and only exposure starts open', async () => {
    await eventually(() => names('[data-param]'), await listed());
    const exposure = (await listed()).filter((name) => name.startsWith('exposure.'));
    assert.deepEqual(await names('[data-param]:visible'), exposure);
  });

  await t.test('a row shows its unit and its help', async () => {
    const [row] = (await daemon.call('params.list', { names: ['exposure.ev'] })).params;
    await ev.getByText(row.unit).waitFor();
    await evSlider.focus();
    await page.locator('.param-help').getByText(row.description).waitFor();
  });

  await t.test('a typed number changes the picture, is marked, and can be reset', async () => {
    await ui.type(evField, '1.237');
    await ui.holds('exposure.ev', 1.237);
    await ui.shows();
    assert.deepEqual(await names('[data-changed]'), ['exposure.ev']);
    await ui.button('Reset exposure.ev').click();
    await ui.holds('exposure.ev', 0);
    await eventually(() => names('[data-changed]'), []);
  });

  await t.test("a refused value shows the daemon's message, and changes nothing", async () => {
    const refusal = await daemon
      .call('params.set', { values: { 'exposure.ev': 99 } })
      .catch((error) => error);
    await ui.type(evField, '99');
    assert.equal(await ev.getByRole('alert').textContent(), refusal.message);
    await eventually(() => evField.inputValue(), '0');
    await ui.type(evField, '1');
    await ev.getByRole('alert').waitFor({ state: 'detached' });
  });

  await t.test('a drag is one step for undo and redo, by keyboard', async () => {
    await ui.drag(await middleOf(evSlider), 60, 0, 8);
    const dragged = Number(await evField.inputValue());
    assert.ok(dragged > 3);
    await ui.holds('exposure.ev', dragged);
    await page.keyboard.press('Control+z');
    await ui.holds('exposure.ev', 1);
    await eventually(() => evField.inputValue(), '1');
    await page.keyboard.press('Control+Shift+z');
    await ui.holds('exposure.ev', dragged);
  });

  await t.test('arrow keys move a slider, further with Shift', async () => {
    await ui.type(evField, '0');
    await evSlider.press('ArrowRight');
    await ui.holds('exposure.ev', 0.01);
    await evSlider.press('Shift+ArrowRight');
    await ui.holds('exposure.ev', 0.11);
  });

  await t.test('a name is a fine handle, and a double click on it resets', async () => {
    const name = await middleOf(ev.locator('.name'));
    await ui.drag(name, 25, 0);
    await ui.holds('exposure.ev', 0.36);
    await page.mouse.dblclick(name.x, name.y);
    await ui.holds('exposure.ev', 0);
    await page.keyboard.press('Control+z');
    await page.keyboard.press('Control+z');
    await ui.holds('exposure.ev', 0.11);
  });

  await t.test('a wheel tints and keeps the level, and the master keeps the tint', async () => {
    const gain = async () => (await daemon.call('params.get')).values['grade.gain'];
    await ui.unfold('grade');
    await ui.drag(await middleOf(ui.row('grade.gain').locator('.wheel')), 0, -40);
    await ui.holds('grade.gain', [1.079, 0.977, 1]); // Cr = 0.05
    await ui.type(page.getByRole('spinbutton', { name: 'grade.gain master' }), '0.5');
    await eventually(gain, [0.579, 0.477, 0.5]);
    await ui.button('Reset all of grade').click();
    await ui.holds('grade.gain', [1, 1, 1]);
  });

  await t.test('switches, choices and colours', async () => {
    await ui.label('exposure.auto').click();
    await ui.holds('exposure.auto', true);
    assert.deepEqual(await names('[data-group=exposure] [data-idle]'), []);
    await ui.label('exposure.auto').click();
    await page.locator('[data-param="exposure.key"][data-idle]').waitFor();
    await ui.unfold('tonemap');
    await ui.button('AgX').click();
    await ui.holds('tonemap.operator', 'agx');
    await ui.unfold('grade');
    await ui.type(page.getByRole('spinbutton', { name: 'grade.gain green' }), '0.8');
    await ui.holds('grade.gain', [1, 0.8, 1]);
  });

  await t.test('a bypass turns an effect off, and brings its values back', async () => {
    const effects = [
      ['bloom', 'bloom.enabled', false, true],
      ['tonemap', 'tonemap.operator', 'none', 'agx'],
      ['grade', 'grade.gain', [1, 1, 1], [1, 0.8, 1]],
    ];
    for (const [group, name, off, on] of effects) {
      await ui.label(`Apply ${group}`).click();
      await page.locator(`.bypassed[data-group=${group}]`).waitFor();
      await ui.holds(name, off);
      await ui.label(`Apply ${group}`).click();
      await page.locator(`.bypassed[data-group=${group}]`).waitFor({ state: 'detached' });
      await ui.holds(name, on);
    }
  });

  await t.test('a bypass keeps its values through a reload', async () => {
    await ui.label('Apply grade').click();
    await ui.holds('grade.gain', [1, 1, 1]);
    await page.reload();
    await ui.label('Apply grade').click();
    await ui.holds('grade.gain', [1, 0.8, 1]);
  });

  await t.test('search finds rows in folded groups', async () => {
    await page.keyboard.press('/');
    await page.keyboard.type('lens vignette');
    await eventually(() => names('[data-param]:visible'), ['lens.vignette']);
    await ui.label('Search parameters').fill('');
    await ui.button('Changed').click();
    await eventually(() => names('[data-param]:visible'), ['exposure.ev', 'grade.gain', 'tonemap.operator']);
    await ui.button('Changed').click();
  });

  await t.test('two browsers stay in step', () =>
    withInspector(browser, daemon, {}, async (other) => {
      await other.type(other.row('exposure.ev').getByRole('spinbutton'), '-2');
      await eventually(() => evField.inputValue(), '-2');
      assert.match(
        await page.locator('.entry').first().textContent(),
        /^browser \d+.*exposure\.ev 0\.11 → -2/,
      );
      assert.match(await other.page.locator('.entry').first().textContent(), /^you/);
    }),
  );

  await t.test("an agent's work is listed under its name, as text, and can be reverted", async () => {
    const agent = await daemon.connect();
    const { author } = await agent.call('session.identify', { name: '<img src=x> agent' });
    await agent.call('params.set', { values: { 'lens.vignette': 0.5 } });
    await agent.call('params.set', { values: { 'exposure.ev': 2 } });
    await agent.call('frame.capture');
    await page.locator('.entry', { hasText: author }).getByText('ran frame.capture').waitFor();
    assert.equal(await page.locator('.activity img').count(), 0);

    await page.locator('.entry', { hasText: 'lens.vignette' }).getByLabel('Revert this change').click();
    await ui.holds('lens.vignette', 0);
    await ui.holds('exposure.ev', 2);
    await agent.close();
  });

  await t.test("a pass's compile error stands, also in a later page, until it is mended", async () => {
    fs.writeFileSync(passFile, `${passText}not glsl;\n`);
    const where = new RegExp(`letterbox\\.glsl:${passText.split('\n').length}\\b`);
    await page.locator('.banner').getByText(where).waitFor();
    await ui.shows();
    await withInspector(browser, daemon, {}, (later) =>
      later.page.locator('.banner').getByText(where).waitFor(),
    );
    fs.writeFileSync(passFile, passText);
    await page.locator('.banner').waitFor({ state: 'detached' });
  });

  await t.test('a parameter that a pass gains appears by itself', async () => {
    const declaration = passText.match(/^#pragma .* aspect .*$/m)[0];
    fs.writeFileSync(passFile, `${declaration.replace('aspect', 'novelty')}\n${passText}`);
    await ui.row('letterbox.novelty').waitFor({ state: 'attached' });
    assert.deepEqual(await names('[data-param]'), await listed());
  });

  await ui.close();
});
