// The soak's well-behaved client. It has a thread of its own, so that the load's own work is not timed.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';
import WebSocket from 'ws';
import { rpc } from '../e2e/support/sockets.mjs';

const socket = new WebSocket(workerData);
await once(socket, 'open');
let stopping = false;
parentPort.once('message', () => (stopping = true));
parentPort.postMessage('ready');

const latencies = [];
for (let id = 0; !stopping; id++, await sleep(10)) {
  const start = performance.now();
  socket.send(rpc('params.set', { values: { 'lens.vignette': (id % 10) / 10 } }, id));
  const [text] = await once(socket, 'message');
  latencies.push(performance.now() - start);
  const answer = JSON.parse(text);
  if (answer.id !== id || answer.error) throw new Error(`request ${id} got ${text}`);
}
socket.terminate();
parentPort.postMessage(latencies);
