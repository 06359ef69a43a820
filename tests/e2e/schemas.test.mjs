// The JSON Schemas of job and preset files. Their lists of parameters come from the parameter table:
// run this with TONEWIRE_WRITE_DOCS=1 to write them again.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import Ajv from 'ajv';
import { chart, repository, Sandbox, startDaemon } from './support/daemon.mjs';

const read = (name) => JSON.parse(fs.readFileSync(path.join(repository, name), 'utf8'));
const validator = (kind) =>
  new Ajv({ allowUnionTypes: true }).compile(read(`docs/schemas/${kind}.schema.json`));

test('the schemas list the parameters as the table has them', async () => {
  const daemon = await startDaemon([chart, '--paused']);
  const { properties } = (await daemon.call('rpc.discover').finally(() => daemon.stop())).components.schemas
    .Values;
  const lists = Object.keys(properties).map((name) => [
    name,
    { type: 'array', minItems: 1, items: { $ref: `#/definitions/set/properties/${name}` } },
  ]);
  const fill = {
    preset: (schema) => Object.assign(schema.properties.params, { properties }),
    job: ({ definitions }) => {
      definitions.set.properties = properties;
      definitions.permute.properties = Object.fromEntries(lists);
    },
  };
  for (const kind of ['preset', 'job']) {
    const name = `docs/schemas/${kind}.schema.json`;
    const expected = read(name);
    fill[kind](expected);
    if (process.env.TONEWIRE_WRITE_DOCS)
      fs.writeFileSync(path.join(repository, name), `${JSON.stringify(expected, null, 2)}\n`);
    assert.deepEqual(read(name), expected, `${name} has drifted; run this test with TONEWIRE_WRITE_DOCS=1`);
  }
});

test('our own files are valid, and mistakes are not', () => {
  const [job, preset] = [validator('job'), validator('preset')];
  for (const name of fs.readdirSync(path.join(repository, 'engine/presets')))
    assert.ok(preset(read(`engine/presets/${name}`)), name);
  assert.ok(job(read('tests/fuzz/seeds/job/every-field.json')), JSON.stringify(job.errors));
  assert.ok(job(read('tests/bench/devices.json')));
  assert.ok(!preset({ tonewire_preset: 1, params: { 'exposure.ev': 17 } }));
  assert.ok(!job({ shots: [{ name: 'a', permute: { 'tonemap.operator': ['acse'] } }] }));
  assert.ok(!job({ shots: [{ frame: 1 }] }));
});

test('the program and the job schema know the same fields', async () => {
  const sandbox = new Sandbox();
  const schema = read('docs/schemas/job.schema.json');
  const cases = [
    [{ zzz: 1 }, schema],
    [{ shots: [{ name: 'a', zzz: 1 }] }, schema.properties.shots.items],
    [{ source: chart, shots: [{ name: 'a', camera: { zzz: 1 } }] }, schema.definitions.camera],
  ];
  for (const [job, { properties }] of cases) {
    fs.writeFileSync(path.join(sandbox.cwd, 'job.json'), JSON.stringify(job));
    const { stderr } = await sandbox.run(['batch', 'job.json', '-o', 'out']);
    assert.deepEqual(/it takes (.*?)\)/.exec(stderr)[1].split(', ').sort(), Object.keys(properties).sort());
  }
});
