/** Keeps a connection to the daemon, and tells how that is going. */
import { computed, effect, signal, untracked } from '@preact/signals';
import { attach, call, silenceMs } from './client';
import { sleep } from './coalesce';
import { post, route, takeTokenFromAddress, token } from './token';
import type { Topic } from './types';

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
const SUSPECT_AFTER_MS = 2000;
const GIVE_UP_AFTER_MS = 8000;

const TOPICS: Topic[] = [
  'params',
  'schema',
  'presets',
  'scene',
  'camera',
  'loop',
  'progress',
  'activity',
  'log',
];

export const link = signal<'connecting' | 'online' | 'offline' | 'unauthorized'>('connecting');
export const online = computed(() => link.value === 'online');

/** What events call this page. */
export const self = signal('');

let attempt = new AbortController();
let retryMs = FIRST_RETRY_MS;

/** A browser never says why a WebSocket failed, so a plain request finds out. */
function tokenIsRefused(): Promise<boolean> {
  const request = JSON.stringify({ jsonrpc: '2.0', id: 0, method: 'loop.status' });
  return post(route('rpc'), request, 'application/json').then(
    (response) => response.status === 401,
    () => false,
  );
}

async function greet(socket: WebSocket): Promise<void> {
  attach(socket);
  const [{ author }] = await Promise.all([
    call('session.identify', { name: 'browser' }),
    call('events.subscribe', { topics: TOPICS }),
  ]);
  retryMs = FIRST_RETRY_MS;
  self.value = author;
  link.value = 'online';
}

async function retry(abandoned: AbortSignal): Promise<void> {
  attach(null);
  const refused = !online.value && (await tokenIsRefused());
  if (abandoned.aborted) return;
  link.value = refused ? 'unauthorized' : 'offline';
  if (refused) return;
  setTimeout(() => abandoned.aborted || connect(), retryMs);
  retryMs = Math.min(2 * retryMs, LONGEST_RETRY_MS);
}

/** Starts afresh, with the token that is kept now. */
export function connect(): void {
  attempt.abort();
  attempt = new AbortController();
  attach(null);
  const secret = token();
  if (link.value !== 'offline') link.value = secret ? 'connecting' : 'unauthorized';
  if (!secret) return;

  const address = route('rpc', { token: secret });
  address.protocol = address.protocol.replace('http', 'ws');
  const socket = new WebSocket(address);
  const { signal } = attempt;
  socket.addEventListener('open', () => greet(socket).catch(() => socket.close()), { signal });
  socket.addEventListener('close', () => retry(signal), { signal });
  signal.addEventListener('abort', () => socket.close());
}

/** A link that drops without a word leaves the socket open. Slow work is silent too, but then /healthz answers. */
async function watchForSilence(): Promise<never> {
  for (;;) {
    await sleep(SUSPECT_AFTER_MS / 2);
    if (silenceMs() < SUSPECT_AFTER_MS) continue;
    const signal = AbortSignal.timeout(GIVE_UP_AFTER_MS);
    const answer = await fetch(route('healthz'), { signal, cache: 'no-store' }).catch(() => null);
    if (answer || silenceMs() < SUSPECT_AFTER_MS) continue;
    link.value = 'offline';
    connect();
  }
}

export function stayConnected(): void {
  takeTokenFromAddress();
  addEventListener('hashchange', () => takeTokenFromAddress() && connect());
  connect();
  watchForSilence();
}

/** Runs on every connection, once events flow, so that nothing between a read and the next event is lost. */
export function whenOnline(action: () => void): void {
  effect(() => {
    if (online.value) untracked(action);
  });
}
