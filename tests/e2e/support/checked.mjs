// Clients whose every result and notification is checked against the OpenRPC document, and a PNG reader.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import zlib from 'node:zlib';
import Ajv from 'ajv';
import { repository } from './daemon.mjs';

export const openrpc = JSON.parse(fs.readFileSync(path.join(repository, 'docs/openrpc.json'), 'utf8'));

const ajv = new Ajv({ strict: false });
const validators = new Map();

function schemaOf(name) {
  const method = openrpc.methods.find((each) => each.name === name);
  if (method) return method.result.schema;
  const { params } = openrpc['x-notifications'].find((each) => each.name === name);
  return {
    properties: Object.fromEntries(params.map((each) => [each.name, each.schema])),
    required: params.filter((each) => each.required).map((each) => each.name),
    additionalProperties: false,
  };
}

/** Throws unless `value` is what the document says that this method returns, or this notification carries. */
export function conform(name, value) {
  if (!validators.has(name))
    validators.set(name, ajv.compile({ ...schemaOf(name), components: openrpc.components }));
  const validate = validators.get(name);
  assert.ok(validate(value), `${name}: ${ajv.errorsText(validate.errors)}`);
  return value;
}

/** Makes a Daemon's or a Client's `call` and `notification` check what they return. */
export function checked(client) {
  for (const way of ['call', 'notification']) {
    const plain = client[way]?.bind(client);
    if (plain) client[way] = async (name, argument) => conform(name, await plain(name, argument));
  }
  return client;
}

/** Asserts that a call fails with this error id and a matching message, and returns the error. */
export async function refused(call, id, message = /./) {
  const error = await call.then(
    (result) => assert.fail(`succeeded with ${JSON.stringify(result).slice(0, 200)}`),
    (thrown) => thrown,
  );
  assert.equal(error.data?.id, id, error.message);
  assert.equal(error.code, openrpc.components.errors[id].code);
  assert.match(error.message, message);
  return error;
}

function paeth(a, b, c) {
  const [toA, toB, toC] = [b - c, a - c, a + b - 2 * c].map(Math.abs);
  return toA <= toB && toA <= toC ? a : toB <= toC ? b : c;
}

/** Reads an 8-bit RGB or RGBA PNG, from bytes or base64: `{width, height, channels, pixels}`. */
export function readPng(file) {
  const bytes = Buffer.from(file, 'base64');
  assert.equal(bytes.toString('latin1', 1, 4), 'PNG');
  const [width, height, channels] = [bytes.readUInt32BE(16), bytes.readUInt32BE(20), bytes[25] === 6 ? 4 : 3];
  const parts = [];
  for (let at = 8; at < bytes.length; at += bytes.readUInt32BE(at) + 12)
    if (bytes.toString('latin1', at + 4, at + 8) === 'IDAT')
      parts.push(bytes.subarray(at + 8, at + 8 + bytes.readUInt32BE(at)));
  const rows = zlib.inflateSync(Buffer.concat(parts));
  const stride = width * channels;
  const pixels = Buffer.alloc(stride * height);
  const read = (x, y) => (x < 0 || y < 0 ? 0 : pixels[y * stride + x]);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < stride; x++) {
      const [a, b, c] = [read(x - channels, y), read(x, y - 1), read(x - channels, y - 1)];
      const guess = [0, a, b, (a + b) >> 1, paeth(a, b, c)][rows[y * (stride + 1)]];
      pixels[y * stride + x] = rows[y * (stride + 1) + 1 + x] + guess;
    }
  }
  return { width, height, channels, pixels };
}
