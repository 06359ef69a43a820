// Lets MCP's own clients and conformance suite, which are written for newer Nodes, load on Debian 12's.
// As a loader (`--experimental-loader`), it gives the suite the `globSync` that it imports but, in server
// scenarios, never calls.
import { File } from 'node:buffer';
import { webcrypto } from 'node:crypto';

globalThis.File ??= File;
globalThis.crypto ??= webcrypto;

export function resolve(specifier, context, next) {
  if (specifier !== 'fs' || !context.parentURL.includes('/conformance/')) return next(specifier, context);
  const source = 'export * from "node:fs"; export const globSync = undefined;';
  return { url: `data:text/javascript,${encodeURIComponent(source)}`, shortCircuit: true };
}
