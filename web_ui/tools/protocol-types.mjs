// Writes the protocol's TypeScript types from its OpenRPC document. Usage: node web_ui/tools/protocol-types.mjs
import { readFileSync, writeFileSync } from 'node:fs';

/**
 * @typedef {object} Schema The part of JSON Schema that the document uses.
 * @property {string} [$ref]
 * @property {string | string[]} [type]
 * @property {unknown[]} [enum]
 * @property {Schema[]} [oneOf]
 * @property {Schema[]} [anyOf]
 * @property {Schema} [items]
 * @property {Record<string, Schema>} [properties]
 * @property {string[]} [required]
 * @property {Schema | boolean} [additionalProperties]
 *
 * @typedef {{ name: string, required?: boolean, schema: Schema }} Field
 * @typedef {{ name: string, params: Field[], result?: Field }} Method
 */

/** @param {Field[]} fields */
function record(fields) {
  const members = fields.map(
    (field) => `'${field.name}'${field.required ? '' : '?'}: ${typeOf(field.schema)}`,
  );
  return members.length ? `{ ${members.join('; ')} }` : 'Record<string, never>';
}

/** @type {(schema: Schema) => string} */
function objectOf({ properties, required = [], additionalProperties }) {
  if (!properties) {
    return `Record<string, ${typeof additionalProperties === 'object' ? typeOf(additionalProperties) : 'unknown'}>`;
  }
  return record(
    Object.entries(properties).map(([name, schema]) => ({ name, schema, required: required.includes(name) })),
  );
}

/** @type {(schema: Schema) => string} */
function typeOf(schema) {
  const { $ref, type } = schema;
  if ($ref) return `Schemas['${$ref.split('/').at(-1)}']`;
  const members =
    schema.enum?.map((value) => JSON.stringify(value)) ??
    (schema.oneOf ?? schema.anyOf)?.map(typeOf) ??
    (Array.isArray(type) ? type.map((each) => typeOf({ ...schema, type: each })) : null);
  if (members) return `(${members.join(' | ')})`;
  if (type === 'object') return objectOf(schema);
  if (type === 'array') return `${typeOf(schema.items ?? {})}[]`;
  return type === 'integer' ? 'number' : String(type ?? 'unknown');
}

/** @type {(name: string, rows: [string, string][]) => string} */
const table = (name, rows) =>
  `export interface ${name} {\n${rows.map(([key, type]) => `  '${key}': ${type};\n`).join('')}}\n`;

/** @type {{ methods: Method[], 'x-notifications': Method[], components?: { schemas?: Record<string, Schema> } }} */
const document = JSON.parse(readFileSync(new URL('../../docs/openrpc.json', import.meta.url), 'utf8'));
// Hosts and passes add parameters at run time, so the document's list of their names is not the whole.
const Values = { type: 'object', additionalProperties: { $ref: '#/components/schemas/Value' } };
const schemas = Object.entries({ ...document.components?.schemas, Values });

/** @type {(method: Method) => [string, string]} */
const paramsRow = ({ name, params }) => [name, record(params)];
/** @type {(method: Method) => [string, string]} */
const resultRow = ({ name, result }) => [name, typeOf(result?.schema ?? {})];
/** @type {(entry: [string, Schema]) => [string, string]} */
const schemaRow = ([name, schema]) => [name, typeOf(schema)];

const parts = [
  '// Written by web_ui/tools/protocol-types.mjs from docs/openrpc.json.\n',
  table('Schemas', schemas.map(schemaRow)),
  table('Params', document.methods.map(paramsRow)),
  table('Results', document.methods.map(resultRow)),
  table('Notifications', document['x-notifications'].map(paramsRow)),
];
writeFileSync(new URL('../src/rpc/protocol.ts', import.meta.url), parts.join('\n'));
