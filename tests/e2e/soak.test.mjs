import assert from 'node:assert/strict';
import path from 'node:path';
import { it } from 'node:test';
import { binary, repository, run } from './support/daemon.mjs';

it('survives a few seconds of the soak', async () => {
  const script = path.join(repository, 'tests/soak/soak.mjs');
  const end = await run([script, '5'], {
    program: process.execPath,
    env: { TONEWIRE: binary },
    timeout: 400_000,
  });
  assert.equal(end.status, 0, end.stdout + end.stderr);
});
