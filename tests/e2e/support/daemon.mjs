// Runs the real binary ($TONEWIRE) in private folders, and talks to it through real sockets.
//
//     const daemon = await startDaemon(["chart.exr", "--paused"]);
//     after(() => daemon.stop());
//     await daemon.call("params.set", { values: { "exposure.ev": 1 } });
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import os from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import WebSocket from 'ws';

export const repository = path.resolve(path.dirname(fileURLToPath(import.meta.url)), '../../..');
export const binary = path.resolve(process.env.TONEWIRE ?? path.join(repository, 'build/tonewire'));

/** A small HDR picture: the cheapest source. */
export const chart = path.join(repository, 'tests/reference/inputs/chart.exr');

const children = new Set();
const folders = new Set();
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  for (const folder of folders) fs.rmSync(folder, { recursive: true, force: true });
});
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

/** Polls until `check` gives something truthy, and returns that. */
export async function until(check, what = String(check), timeout = 60_000) {
  const deadline = Date.now() + timeout;
  for (;;) {
    const result = await check();
    if (result) return result;
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await sleep(5);
  }
}

/** A JSON-RPC error, as thrown by `call`. */
export class RpcError extends Error {
  constructor({ code, message, data }) {
    super(message);
    this.code = code;
    this.data = data;
  }
}

function resultOf(answer) {
  if (answer.error) throw new RpcError(answer.error);
  return answer.result;
}

/** A user of their own: a working folder (`cwd`), a home and XDG folders, all removed at exit. */
export class Sandbox {
  constructor(env = {}) {
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'tonewire-')));
    folders.add(this.folder);
    const make = (name) => fs.mkdirSync(path.join(this.folder, name), { mode: 0o700, recursive: true });
    this.cwd = make('work');
    this.env = {
      ...process.env,
      HOME: make('home'),
      XDG_RUNTIME_DIR: make('run'),
      XDG_DATA_HOME: make('data'),
      XDG_STATE_HOME: make('state'),
      // Shared between tests, so that each shader is compiled once.
      XDG_CACHE_HOME: path.join(path.dirname(binary), 'test-cache'),
      TONEWIRE_TOKEN: undefined,
      ...env,
    };
  }

  /** Starts `tonewire ...args`. The child gathers its output in `out` and `err`; `ended` is a promise. */
  spawn(args, { env, cwd = this.cwd, program = binary } = {}) {
    const child = spawn(program, args, { cwd, env: { ...this.env, ...env } });
    children.add(child);
    Object.assign(child, { out: '', err: '' });
    child.stdin.on('error', () => {});
    child.stdout.setEncoding('utf8').on('data', (text) => (child.out += text));
    child.stderr.setEncoding('utf8').on('data', (text) => (child.err += text));
    child.ended = once(child, 'close').then(([status, signal]) => {
      children.delete(child);
      return { status, signal, stdout: child.out, stderr: child.err };
    });
    return child;
  }

  /** Runs `tonewire ...args` (or `program`) to its end: `{status, signal, stdout, stderr}`. */
  async run(args, { input, timeout = 120_000, ...options } = {}) {
    const child = this.spawn(args, options);
    child.stdin.end(input);
    const timer = setTimeout(() => child.kill('SIGKILL'), timeout);
    return child.ended.finally(() => clearTimeout(timer));
  }

  /** The instance file that a process has published, if any: `{url, token, pid, file}`. */
  instance(pid) {
    const folder = path.join(this.env.XDG_RUNTIME_DIR, 'tonewire');
    const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
    const name = names.find((each) => each.startsWith(`${pid}-`) && each.endsWith('.json'));
    const file = name && path.join(folder, name);
    return file && { ...JSON.parse(fs.readFileSync(file, 'utf8')), file };
  }
}

/** A WebSocket client. It emits each notification under its method's name, and "binary" messages. */
export class Client extends EventEmitter {
  notifications = [];
  binaries = [];
  #waiting = new Map();
  #nextId = 1;

  constructor(socket) {
    super();
    this.socket = socket;
    socket.on('message', (data, isBinary) => this.#receive(data, isBinary));
    socket.on('error', () => {});
    this.closed = new Promise((resolve) => socket.on('close', resolve)).then((code) => {
      for (const answer of this.#waiting.values()) answer({ error: { code, message: 'closed' } });
      return code;
    });
  }

  #receive(data, isBinary) {
    if (isBinary) {
      if (!this.emit('binary', data)) this.binaries.push(data);
      return;
    }
    const message = JSON.parse(data);
    const answer = this.#waiting.get(message.id);
    this.#waiting.delete(message.id);
    if (answer) answer(message);
    else if (!this.emit(message.method ?? 'stray', message.params ?? message))
      this.notifications.push(message);
  }

  /** The result, or a thrown RpcError. */
  async call(method, params) {
    const id = this.#nextId++;
    const answer = new Promise((resolve) => this.#waiting.set(id, resolve));
    this.socket.send(JSON.stringify({ jsonrpc: '2.0', id, method, params }));
    return resultOf(await answer);
  }

  notify(method, params) {
    this.socket.send(JSON.stringify({ jsonrpc: '2.0', method, params }));
  }

  /** Takes the oldest notification of this method that no listener heard, waiting for one if need be. */
  async notification(method, matches = () => true) {
    const wanted = (each) => each.method === method && matches(each.params);
    const found = await until(() => this.notifications.find(wanted), `a ${method} notification`);
    this.notifications.splice(this.notifications.indexOf(found), 1);
    return found.params;
  }

  /** Likewise, the oldest binary message. */
  binary() {
    return until(() => this.binaries.shift(), 'a binary message');
  }

  close() {
    this.socket.terminate();
    return this.closed;
  }
}

/** A running daemon: `url`, `port`, `token`, `link`, `pid`, `cwd`, `env`, `sandbox`, and its `log` so far. */
export class Daemon {
  constructor(sandbox, child, { url, token, file }, ca) {
    Object.assign(this, { sandbox, child, url, token, ca, instanceFile: file, pid: child.pid });
    Object.assign(this, { cwd: sandbox.cwd, env: sandbox.env, port: Number(new URL(url).port) });
    this.link = `${url}/#token=${encodeURIComponent(token)}`;
  }

  get log() {
    return this.child.out + this.child.err;
  }

  #headers({ token = this.token, headers }) {
    return { ...(token && { authorization: `Bearer ${token}` }), ...headers };
  }

  /** One HTTP request: `{status, headers, body, text, json}`. `token: null` sends none. */
  async request(route, { body, method = body === undefined ? 'GET' : 'POST', agent, ...options } = {}) {
    const headers = this.#headers(options);
    const transport = this.url.startsWith('https') ? https : http;
    const request = transport.request(this.url + route, {
      method,
      headers,
      ca: this.ca,
      agent: agent ?? false,
    });
    const [response] = await once(request.end(body), 'response');
    request.on('error', () => {}); // A refusal may come while the body is still being sent.
    const parts = [];
    for await (const part of response) parts.push(part);
    return {
      status: response.statusCode,
      headers: response.headers,
      body: Buffer.concat(parts),
      get text() {
        return this.body.toString();
      },
      get json() {
        return JSON.parse(this.text);
      },
    };
  }

  /** One JSON-RPC request by POST: the result, or a thrown RpcError. */
  async call(method, params) {
    const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params });
    const headers = { 'content-type': 'application/json' };
    return resultOf((await this.request('/rpc', { body, headers })).json);
  }

  /** Opens a WebSocket Client. A refusal is thrown as "Unexpected server response: 401". */
  async connect({ route = '/rpc', ...options } = {}) {
    const address = this.url.replace(/^http/, 'ws') + route;
    const client = new Client(new WebSocket(address, { headers: this.#headers(options), ca: this.ca }));
    await once(client.socket, 'open');
    return client;
  }

  /** Runs `tonewire ...args` as the daemon's user, so that `call`, `url` and `mcp` find it. */
  run(args, options) {
    return this.sandbox.run(args, options);
  }

  /** Ends the daemon. Throws unless it exits with status 0, or the signal is SIGKILL. */
  async stop(signal = 'SIGTERM') {
    this.child.kill(signal);
    const timer = setTimeout(() => this.child.kill('SIGKILL'), 30_000);
    const end = await this.child.ended.finally(() => clearTimeout(timer));
    if (end.status !== 0 && signal !== 'SIGKILL')
      throw new Error(`the daemon ended with ${end.status ?? end.signal}:\n${end.stderr}`);
    return end;
  }
}

/** Starts `tonewire serve ...args` on a free port, and returns once it listens. For a host program that
 * embeds the server, give `program` and its own arguments. `ca` is the certificate to trust. */
export async function startDaemon(args = [chart], { env, sandbox = new Sandbox(env), ca, ...options } = {}) {
  const port = args.includes('--port') ? [] : ['--port', '0'];
  const child = sandbox.spawn(options.program ? args : ['serve', ...port, ...args], { env, ...options });
  let ended = false;
  child.ended.then(() => (ended = true));
  const instance = await until(() => {
    if (ended) throw new Error(`the daemon did not start:\n${child.err}`);
    return sandbox.instance(child.pid);
  }, 'the daemon to listen');
  return new Daemon(sandbox, child, instance, ca);
}

/** Runs `tonewire ...args` in a fresh Sandbox. */
export function run(args, options) {
  return new Sandbox().run(args, options);
}
