// For tests that need the bytes themselves, or what the kernel knows of the daemon.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';

/** A TCP connection that gathers what it hears in `heard`; `ended` is a promise. */
export async function dial(daemon, { listening = true } = {}) {
  const socket = net.connect({ host: '127.0.0.1', port: daemon.port, noDelay: true });
  socket.on('error', () => {});
  socket.heard = '';
  socket.ended = new Promise((resolve) => socket.on('close', () => resolve(socket.heard)));
  if (listening) socket.setEncoding('latin1').on('data', (text) => (socket.heard += text));
  await once(socket, 'connect');
  return socket;
}

/** A request's head, with a good Host and the token unless `headers` says otherwise (null leaves one out). */
export function head(daemon, line, headers = {}) {
  const all = { Host: `127.0.0.1:${daemon.port}`, Authorization: `Bearer ${daemon.token}`, ...headers };
  const lines = Object.entries(all).flatMap(([name, value]) =>
    value === null ? [] : [value].flat().map((each) => `${name}: ${each}\r\n`),
  );
  return `${line.includes(' HTTP/') ? line : `${line} HTTP/1.1`}\r\n${lines.join('')}\r\n`;
}

export const upgrade = {
  Connection: 'Upgrade',
  Upgrade: 'websocket',
  'Sec-WebSocket-Version': 13,
  'Sec-WebSocket-Key': 'AAAAAAAAAAAAAAAAAAAAAA==',
};

/** Sends a request, and returns the status of its answer: NaN if the connection just ends. */
export async function statusOf(daemon, text) {
  const socket = await dial(daemon);
  socket.write(text);
  await Promise.race([once(socket, 'data').catch(() => {}), socket.ended]);
  socket.destroy();
  return Number(socket.heard.split(' ')[1]);
}

export function rpc(method, params, id = 1) {
  return JSON.stringify({ jsonrpc: '2.0', id, method, params });
}

export function descriptors(pid) {
  return fs.readdirSync(`/proc/${pid}/fd`).length;
}

export function residentMiB(pid) {
  return fs.readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmRSS:\s*(\d+)/)[1] / 1024;
}

/** Whether the network thread keeps a core busy with nothing to do. Time spent waiting for one counts. */
export async function spins(pid) {
  const tasks = fs.readdirSync(`/proc/${pid}/task`).map((id) => `/proc/${pid}/task/${id}`);
  const task = tasks.find((each) => fs.readFileSync(`${each}/comm`, 'utf8') === 'tw-network\n');
  const states = [];
  for (let i = 0; i < 20; i++, await sleep(5))
    states.push(fs.readFileSync(`${task}/stat`, 'utf8').split(') ')[1][0]);
  return states.every((state) => state === 'R');
}

/** Makes a self-signed certificate for `names` ("DNS:a,IP:b"): `{cert, key, ca}`. */
export function certificate(folder, names, stem = 'server') {
  const [cert, key] = ['crt', 'key'].map((extension) => path.join(folder, `${stem}.${extension}`));
  const fixed = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=tonewire -days 1';
  const args = [...fixed.split(' '), '-addext', `subjectAltName=${names}`, '-out', cert, '-keyout', key];
  execFileSync('openssl', args, { stdio: 'ignore' });
  return { cert, key, ca: fs.readFileSync(cert) };
}
