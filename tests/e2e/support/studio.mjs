// A sandbox with a job file in it, for the tests of `tonewire batch`.
import assert from 'node:assert/strict';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { chart, Sandbox } from './daemon.mjs';

export const sha256 = (bytes) => createHash('sha256').update(bytes).digest('hex');

export class Studio extends Sandbox {
  /** Writes job.json, with a small picture as its source unless `job` has another. */
  constructor(job) {
    super();
    fs.copyFileSync(chart, this.path('chart.exr'));
    this.job(job);
  }

  path(...parts) {
    return path.join(this.cwd, ...parts);
  }

  read(...parts) {
    return fs.readFileSync(this.path(...parts));
  }

  write(name, data) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), data);
  }

  job(job) {
    this.write('job.json', JSON.stringify({ source: 'chart.exr', ...job }));
  }

  /** Runs the job into out/, unless `args` has another -o, and checks the exit status. */
  async batch(args = [], status = 0) {
    const result = await this.run([
      'batch',
      'job.json',
      ...(args.includes('-o') ? [] : ['-o', 'out']),
      ...args,
    ]);
    assert.equal(result.status, status, result.stdout + result.stderr);
    return result;
  }

  list(folder = 'out') {
    return fs.readdirSync(this.path(folder)).sort();
  }

  /** A folder's pictures: name to the hash of its bytes. */
  pictures(folder = 'out') {
    const names = this.list(folder).filter((name) => /\.(png|jpg|exr)$/.test(name));
    return Object.fromEntries(names.map((name) => [name, sha256(this.read(folder, name))]));
  }

  manifest(name = 'out/manifest.json') {
    return JSON.parse(this.read(name));
  }
}
