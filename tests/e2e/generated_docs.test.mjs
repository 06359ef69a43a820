// docs/openrpc.json, methods.md and parameters.md come from the tables in C. This fails when they drift.
// To write them afresh: TONEWIRE_WRITE_DOCS=1 node tests/e2e/generated_docs.test.mjs
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import schemaUtils from '@open-rpc/schema-utils-js';
import { repository, startDaemon } from './support/daemon.mjs';

const daemon = await startDaemon();
const document = await daemon.call('rpc.discover');
const { params } = await daemon.call('params.list');
await daemon.stop();

const code = (text) => `\`${text}\``;
const cell = (text = '') => text.replaceAll('|', '\\|');
const table = (head, rows) =>
  [head, head.map(() => '---'), ...rows].map((row) => `| ${row.map(cell).join(' | ')} |`).join('\n');
const notice = (from) => `<!-- Made from ${from} by tests/e2e/generated_docs.test.mjs. Do not edit. -->`;

function typeOf(schema) {
  const named = schema.$ref?.split('/').pop();
  if (named) return `[${named}](#${named.toLowerCase()})`;
  if (schema.anyOf) return schema.anyOf.map(typeOf).join(' or ');
  if (schema.enum) return schema.enum.map(code).join(', ');
  if (schema.items) {
    const length =
      schema.minItems && schema.minItems === schema.maxItems ? `${schema.minItems} × ` : 'array of ';
    return length + typeOf(schema.items);
  }
  if (schema.properties) return `{${Object.keys(schema.properties).map(code).join(', ')}}`;
  if (schema.additionalProperties) return `names to ${typeOf(schema.additionalProperties)}`;
  const bounded = schema.maximum < Number.MAX_SAFE_INTEGER;
  return schema.type + (bounded ? ` ${schema.minimum}..${schema.maximum}` : '');
}

const fieldsOf = (schema) =>
  Object.entries(schema.properties ?? {}).map(([name, each]) => ({
    name,
    schema: each,
    description: each.description,
    required: schema.required?.includes(name),
  }));

/** A row for each field, and for the fields of unnamed objects inside it. */
const rowsOf = (fields, prefix = '') =>
  fields.flatMap(({ name, schema, description, required }) => {
    const inner = fieldsOf(schema.items ?? schema);
    const type = inner.length ? (schema.items ? 'array of objects' : 'object') : typeOf(schema);
    const row = [code(prefix + name) + (required ? '' : '?'), type, description];
    return [row, ...rowsOf(inner, `${prefix}${name}${schema.items ? '[]' : ''}.`)];
  });

const fieldTable = (title, fields) => fields.length > 0 && table([title, 'type', ''], rowsOf(fields));
const join = (parts) => `${parts.flat(2).filter(Boolean).join('\n\n')}\n`;

function section(method) {
  const notes = [
    method['x-changes-state'] && 'Refused when read-only.',
    method['x-needs-websocket'] && 'WebSocket only.',
    method['x-mcp-tool'] && `MCP tool: ${code(method['x-mcp-tool'])}.`,
  ];
  return [
    `### ${method.name}`,
    [method.summary, method.description, ...notes].filter(Boolean).join(' '),
    fieldTable(method.result ? 'in' : 'field', method.params),
    method.result && fieldTable('out', fieldsOf(method.result.schema)),
  ];
}

function namedType([name, schema]) {
  if (name === 'Values')
    return ['### Values', 'An object of [parameter](parameters.md) names and their values.'];
  return [`### ${name}`, fieldTable('field', fieldsOf(schema)) || typeOf(schema)];
}

function methodsPage() {
  const link = ({ name }) => `[${code(name)}](#${name.replace('.', '')})`;
  return join([
    '# Methods',
    notice('the method table'),
    '[The protocol](protocol.md) has the conventions, and [openrpc.json](openrpc.json) is this page for programs.\n' +
      'A `?` marks a field that may be absent.',
    table(
      ['method', ''],
      document.methods.map((method) => [link(method), method.summary]),
    ),
    '## Requests',
    document.methods.map(section),
    '## Notifications',
    document['x-notifications'].map(section),
    '## Types',
    Object.entries(document.components.schemas).map(namedType),
  ]);
}

function parametersPage() {
  const range = ({ choices, min, max, type }) =>
    choices ? choices.map(code).join(', ') : min === undefined ? type : `${min}..${max}`;
  const row = (param) => [
    code(param.name),
    code(JSON.stringify(param.default)),
    `${range(param)} ${param.unit}`.trim(),
    param.stage,
    param.description,
  ];
  const groups = [...new Set(params.map(({ group }) => group))];
  return join([
    '# Parameters',
    notice('the parameter tables'),
    'Set them with `--set name=value`, in a preset, or with [`params.set`](methods.md#paramsset). A value outside its\n' +
      'range is refused, never clamped. The stage is the first that a change reruns. Hosts and passes add their own,\n' +
      'which `params.list` shows.',
    groups.map((group) => [
      `## ${group}`,
      table(
        ['name', 'default', 'range', 'stage', ''],
        params.filter((each) => each.group === group).map(row),
      ),
    ]),
  ]);
}

const pages = {
  'openrpc.json': `${JSON.stringify(document, null, 2)}\n`,
  'methods.md': methodsPage(),
  'parameters.md': parametersPage(),
};

for (const [name, text] of Object.entries(pages)) {
  test(`docs/${name} is what the tables say`, () => {
    const file = path.join(repository, 'docs', name);
    if (process.env.TONEWIRE_WRITE_DOCS) fs.writeFileSync(file, text);
    const advice = 'run TONEWIRE_WRITE_DOCS=1 node tests/e2e/generated_docs.test.mjs';
    assert.ok(fs.readFileSync(file, 'utf8') === text, `docs/${name} is out of date: ${advice}`);
  });
}

test('the OpenRPC document is valid, and its references resolve', async () => {
  assert.equal(schemaUtils.validateOpenRPCDocument(document), true);
  const parsed = await schemaUtils.parseOpenRPCDocument(structuredClone(document));
  const set = parsed.methods.find(({ name }) => name === 'params.set');
  assert.equal(set.params[0].schema.properties['exposure.ev'].maximum, 16);
});
