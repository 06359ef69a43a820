// Runs the benchmarks that are named, or the usual ones, and prints their figures. See scripts/bench.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { binary, repository } from '../e2e/support/daemon.mjs';
import { picture } from './peers/common.mjs';
import { printRatios } from './ratios.mjs';
import { printFigures } from './table.mjs';

const build = path.dirname(binary);
const kept = path.join(build, 'bench');
const source = (name) => path.join(repository, 'tests/bench', name);
const program = (name) => path.join(build, `tests/bench/bench_${name}`);
const node = (script, ...args) => [process.execPath, source(script), ...args];
const own = (device, ...names) => [binary, 'bench', ...names, '--json', '--device', device];

/** Each part's command, by group. It prints JSON, or else text that is shown as it is. */
const groups = {
  ratios: {
    tonewire: () => node('peers/tonewire.mjs'),
    obs: () => node('peers/obs.mjs', '1280x720'),
    'obs-small': () => node('peers/obs.mjs', '640x360'),
    chromium: () => node('peers/chromium.mjs'),
    ffmpeg: () => node('peers/ffmpeg.mjs'),
    sweep: () => node('sweep.mjs'),
    stack: () => own('software', 'stack'),
    placebo: () => [program('placebo'), '1280x720', 'software'],
    gpu: () => own('gpu', 'stack', 'requests'),
    'gpu-placebo': () => [program('placebo'), '3840x2160', 'gpu'],
  },
  alone: {
    scene: () => own('auto', 'scene'),
    models: () => own('auto', 'models'),
    files: () => [program('files'), picture(kept)],
    batch: () => ['python3', source('batch.py'), '--tonewire', binary],
    inspector: () => node('inspector.mjs'),
    embedding: () => [program('idle_server')],
  },
  wide: {
    methods: () => node('wide.mjs', 'methods'),
    sizes: () => node('wide.mjs', 'sizes'),
    clients: () => node('wide.mjs', 'clients'),
    commands: () => node('wide.mjs', 'commands'),
    meshes: () => node('wide.mjs', 'meshes'),
    effects: () => node('wide.mjs', 'effects'),
    library: () => [program('queries')],
  },
};
const parts = Object.assign({}, ...Object.values(groups));
const fileOf = (name) => path.join(kept, `${name}.txt`);

function expand(word) {
  if (Object.hasOwn(groups, word)) return Object.keys(groups[word]);
  if (Object.hasOwn(parts, word)) return word;
  console.error(`There is no benchmark "${word}". Name groups or their parts:`);
  for (const [group, members] of Object.entries(groups))
    console.error(`  ${group}: ${Object.keys(members).join(' ')}`);
  return process.exit(2);
}

function hasGpu() {
  const args = ['capture', 'chart', '--size', '8x8', '--device', 'gpu', '-o', path.join(kept, 'gpu.png')];
  return spawnSync(binary, args).status === 0;
}

/** Keeps what a part prints. Returns whether it did. */
function measure(name) {
  if (name.startsWith('gpu') && !hasGpu()) return console.error(`${name}: skipped, since there is no GPU`);
  const [command, ...args] = parts[name]();
  const begun = Date.now();
  const { status, stdout, stderr, error } = spawnSync(command, args, { encoding: 'utf8' });
  if (status !== 0) {
    process.exitCode = 1;
    return console.error(`${name} failed: ${error?.message ?? stderr}`);
  }
  console.error(`${name}: measured in ${Math.round((Date.now() - begun) / 1000)} s`);
  fs.writeFileSync(fileOf(name), stdout);
  return true;
}

function show(names) {
  const texts = names.map((name) => [name, fs.readFileSync(fileOf(name), 'utf8').trimEnd()]);
  const compared = texts.filter(([name]) => name in groups.ratios);
  if (!printRatios(Object.fromEntries(compared.map(([name, text]) => [name, JSON.parse(text)]))))
    process.exitCode = 1;
  for (const [name, text] of texts.filter((each) => !compared.includes(each))) {
    if (text.startsWith('{')) printFigures(name, JSON.parse(text));
    else console.log(`${text}\n`);
  }
}

const words = process.argv.slice(2);
fs.mkdirSync(kept, { recursive: true });
if (words[0] === 'show') show(Object.keys(parts).filter((name) => fs.existsSync(fileOf(name))));
else show((words.length ? words : ['ratios', 'alone']).flatMap(expand).filter(measure));
