// Starts the programs of tests/hosts.
import path from 'node:path';
import { binary, Daemon, Sandbox, until } from './daemon.mjs';

/** A file of the build folder. */
export const built = (name) => path.join(path.dirname(binary), name);

/** Runs a build of twins.cpp, and returns its red and its green server. */
export async function startTwins(program, sandbox = new Sandbox()) {
  const child = sandbox.spawn([], { program });
  await until(() => {
    if (child.exitCode !== null) throw new Error(`the host did not start:\n${child.err}`);
    return child.out.split('\n').length > 2;
  }, 'two links');
  const links = child.out.trim().split('\n');
  return links.map((link) => {
    const [url, token] = link.split('/#token=');
    return new Daemon(sandbox, child, { url, token: decodeURIComponent(token) });
  });
}
