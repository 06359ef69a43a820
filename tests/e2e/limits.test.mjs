// Each limit that system.info states, at it and just past it. The transport's are in transport.test.mjs, the
// streams' in streams.test.mjs, and an answer's in tests/protocol.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { refused } from './support/checked.mjs';
import { repository, startDaemon, until } from './support/daemon.mjs';

const daemon = await startDaemon(['chart', '--size', '32x18', '--paused']);
after(() => daemon.stop());
const { limits } = await daemon.call('system.info');

const request = (id, method, params) => ({ jsonrpc: '2.0', id, method, params });
const post = (body) =>
  daemon.request('/rpc', { body: typeof body === 'string' ? body : JSON.stringify(body) });
const count = (length) => Array.from({ length }, (_, i) => i);
const endless = { frames: 120, samples: 1024 };

/** Keeps every thread for long work busy, so that further work is checked and queued but never run. */
async function withLongWorkHeld(body) {
  const holder = await daemon.connect();
  await holder.call('events.subscribe', { topics: ['progress'] });
  for (const id of count(limits.long_running)) {
    holder.socket.send(JSON.stringify(request(`hold ${id}`, 'quality.measure', endless)));
    await holder.notification('event.progress', (event) => event.id === `hold ${id}`);
  }
  await body();
  await holder.close();
}

/** The message with which long work is refused at once, or undefined if it is queued. */
async function refusal(method, params) {
  const client = await daemon.connect();
  let message;
  client.call(method, params).catch((error) => (message = error.message));
  await client.call('loop.status');
  const atOnce = message;
  await client.close();
  return atOnce;
}

test('docs/protocol.md has every limit, with its value', () => {
  const page = fs.readFileSync(path.join(repository, 'docs/protocol.md'), 'utf8');
  const units = { undefined: 1, MiB: 2 ** 20, GiB: 2 ** 30 };
  for (const [name, value] of Object.entries(limits)) {
    const [row, number, unit] = page.match(`\\n\\| \`${name}\` \\| (\\d*) ?(MiB|GiB)?`) ?? [];
    assert.ok(row, name);
    if (!['side', 'memory_bytes'].includes(name)) assert.equal(number * units[unit], value, name);
  }
});

test('batches and nesting have their stated limits', async () => {
  const batch = (length) => Array.from({ length }, (_, id) => request(id, 'loop.status'));
  assert.equal((await post(batch(limits.batch))).json.at(-1).id, limits.batch - 1);
  assert.match((await post(batch(limits.batch + 1))).json.error.message, /limit of 1024/);
  const nested = (depth) => '['.repeat(depth) + ']'.repeat(depth);
  assert.equal((await post(nested(limits.nesting))).json[0].error.code, -32600);
  assert.match((await post(nested(limits.nesting + 1))).json.error.message, /limit of 64/);
});

test('past the queue limit requests are refused, and each is answered once', async () => {
  const other = await daemon.connect();
  other.socket.send(JSON.stringify(request('step', 'loop.step', { frames: 100000 })));
  const calls = Array.from({ length: limits.waiting_requests }, () => other.call('loop.status'));
  await refused(other.call('loop.status'), 'busy', /4096 requests/);
  await other.call('request.cancel', { id: 'step' });
  assert.equal((await Promise.all(calls)).length, limits.waiting_requests);
  assert.deepEqual(
    other.notifications.map(({ id }) => id),
    ['step'],
  );
  await other.close();
});

test('requests that wait are limited in bytes too', async () => {
  const other = await daemon.connect();
  const send = (message, size) => other.socket.send(JSON.stringify(message).padEnd(size));
  const fill = async (spare) => {
    send(request('step', 'loop.step', { frames: 100000 }), 100);
    for (const id of count(limits.waiting_bytes / limits.request_bytes))
      send(request(`${id}`, 'loop.status'), limits.request_bytes - (id ? 0 : 100 + 100 - spare));
    send(request('last', 'loop.status'), 100);
    await other.call('request.cancel', { id: 'step' });
    await until(() => other.notifications.length === 18);
    return other.notifications.splice(0).find(({ id }) => id === 'last');
  };
  assert.ok((await fill(0)).result);
  assert.match((await fill(1)).error.message, /16 MiB/);
  await other.close();
});

test('a picture may be as long as the limit, and so may the scene that it is drawn from', async () => {
  const capture = (width, set) => daemon.call('frame.capture', { size: [width, 1], warmup: 0, set });
  assert.equal((await capture(limits.side)).width, limits.side);
  const past = new RegExp(limits.side);
  await assert.rejects(capture(limits.side + 1), past);
  assert.equal((await capture(limits.side / 2, { 'render.scale': 2 })).width, limits.side / 2);
  await refused(capture(limits.side / 2 + 1, { 'render.scale': 2 }), 'limit', past);
});

test('long work is taken at each limit, and past it refused at once, by its number', async () => {
  const objective = { type: 'stats', goals: { 'luma.mean': 0.5 } };
  const { params } = await daemon.call('params.list');
  const numbers = params.filter(({ type }) => type === 'float').map(({ name }) => name);
  const cases = {
    warmup: (warmup) => ['frame.capture', { warmup }],
    samples: (samples) => ['frame.capture', { samples }],
    sweep_cells: (n) => ['frame.sweep', { values: { 'exposure.ev': count(n).map((i) => i / n) } }],
    sweep_side: (max_size) => ['frame.sweep', { values: { 'exposure.ev': [0] }, max_size }],
    quality_frames: (frames) => ['quality.measure', { frames }],
    quality_samples: (samples) => ['quality.measure', { samples }],
    quality_pixels: (n) => ['quality.measure', { frames: 64, size: [2048, Math.ceil(n / 64 / 2048)] }],
    tune_trials: (budget) => ['tune.run', { parameters: ['exposure.ev'], objective, budget }],
    tune_dimensions: (n) => ['tune.run', { parameters: numbers.slice(0, n), objective }],
  };
  await withLongWorkHeld(async () => {
    for (const [name, make] of Object.entries(cases)) {
      assert.equal(await refusal(...make(limits[name])), undefined, name);
      assert.match(await refusal(...make(limits[name] + 1)), new RegExp(`\\b${limits[name]}\\b`), name);
    }
  });
});

test('the memory budget takes the last row that fits, and not the next', async (t) => {
  const attempt = (height) => refusal('frame.capture', { size: [limits.side, height], samples: 4096 });
  await withLongWorkHeld(async () => {
    let [fits, over] = [1, limits.side];
    if (!(await attempt(over))) return t.skip('this machine can hold the largest picture');
    while (over - fits > 1) {
      const middle = (fits + over) >> 1;
      if (await attempt(middle)) over = middle;
      else fits = middle;
    }
    const [needed, budget] = (await attempt(over)).match(/\d+(?= MiB)/g).map(Number);
    assert.equal(budget, Math.floor(limits.memory_bytes / 2 ** 20));
    assert.ok(needed >= budget && needed < 1.01 * budget, `${needed} of ${budget}`);
  });
});

test('long work waits in a queue of a stated length, and a client that leaves frees its places', async () => {
  await withLongWorkHeld(async () => {
    await until(async () => (await daemon.call('system.info')).clients === 2, 'earlier clients to have left');
    const clients = await Promise.all(count(limits.long_waiting / 8).map(() => daemon.connect()));
    const answered = [];
    for (const client of clients) {
      for (const _ of count(8)) client.call('quality.measure').catch((error) => answered.push(error));
      await client.call('loop.status');
    }
    assert.deepEqual(answered, []);
    assert.match(await refusal('quality.measure', {}), new RegExp(`\\b${limits.long_waiting}\\b`));
    for (const client of clients) await client.close();
    await until(async () => !(await refusal('quality.measure', {})));
  });
});

test('undo reaches back as far as stated', async () => {
  const steps = count(limits.undo_steps + 1);
  await post(steps.map((i) => request(i, 'params.set', { values: { 'exposure.ev': (i + 1) / 64 } })));
  const { json } = await post(steps.map((i) => request(i, 'params.undo')));
  assert.deepEqual(
    json.filter(({ error }) => error).map(({ id }) => id),
    [limits.undo_steps],
  );
  assert.equal((await daemon.call('params.get')).values['exposure.ev'], 1 / 64);
});

test('uploads are limited in all, and in the length of a name', async () => {
  const upload = (name, size) => daemon.request(`/upload?name=${name}`, { body: 'x'.repeat(size) });
  const name = `${'a'.repeat(123)}.cube`;
  assert.equal((await upload(`a${name}`, 1)).status, 400);
  const { json } = await upload(name, 1);
  fs.truncateSync(json.path, limits.uploads_total_bytes - 10); // sparse, so it takes no room
  const over = await upload('b.cube', 11);
  assert.deepEqual([over.status, /4 GiB/.test(over.text)], [413, true]);
  assert.equal((await upload('b.cube', 10)).status, 200);
});
