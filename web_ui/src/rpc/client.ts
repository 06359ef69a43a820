/** JSON-RPC over the current WebSocket, typed by the OpenRPC document. link.ts supplies the socket. */
import type { Method, Notifications, Params, Results } from './types';

interface Message {
  id?: number;
  result?: { bytes?: number };
  error?: { message: string };
  method?: string;
  params?: { bytes?: number };
}

/** Pictures come with their file, which is the binary message after them. */
type WithFile<T> = T extends { bytes: number } ? T & { file: Blob } : T;
type Arguments<M extends Method> = Record<string, never> extends Params[M] ? [Params[M]?] : [Params[M]];

export class OfflineError extends Error {
  override message = 'The daemon is offline.';
}

let socket: WebSocket | null = null;
let lastId = 0;
let waitingSince = 0;
let awaitingFile: Message | null = null;
const waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();
const notifications = new EventTarget();

function deliver({ id, result, error, method, params }: Message): void {
  if (method) notifications.dispatchEvent(new CustomEvent(method, { detail: params }));
  if (id === undefined) return;
  if (error) waiting.get(id)?.reject(new Error(error.message));
  else waiting.get(id)?.resolve(result);
  waiting.delete(id);
}

function receive({ data }: MessageEvent<string | ArrayBuffer>): void {
  waitingSince = performance.now();
  if (typeof data === 'string') {
    const message: Message = JSON.parse(data);
    if ((message.result ?? message.params)?.bytes === undefined) deliver(message);
    else awaitingFile = message;
  } else if (awaitingFile) {
    Object.assign(awaitingFile.result ?? awaitingFile.params ?? {}, { file: new Blob([data]) });
    deliver(awaitingFile);
    awaitingFile = null;
  }
}

/** Talks through an open socket from now on, or through none. Unanswered calls fail. */
export function attach(open: WebSocket | null): void {
  for (const { reject } of waiting.values()) reject(new OfflineError());
  waiting.clear();
  awaitingFile = null;
  socket = open;
  if (!socket) return;
  socket.binaryType = 'arraybuffer';
  socket.onmessage = receive;
}

function send(message: object): boolean {
  if (socket?.readyState !== WebSocket.OPEN) return false;
  socket.send(JSON.stringify({ jsonrpc: '2.0', ...message }));
  return true;
}

/** Fails with the daemon's own message. Ask for a picture with `binary: true`. */
export function call<M extends Method>(method: M, ...[params]: Arguments<M>): Promise<WithFile<Results[M]>> {
  return new Promise((resolve, reject) => {
    const id = ++lastId;
    if (waiting.size === 0) waitingSince = performance.now();
    if (send({ id, method, params })) waiting.set(id, { resolve, reject });
    else reject(new OfflineError());
  });
}

/** For how long an answer has been due, with nothing at all heard. */
export const silenceMs = (): number => (waiting.size ? performance.now() - waitingSince : 0);

export function notify<M extends Method>(method: M, params: Params[M]): void {
  send({ method, params });
}

export function on<N extends keyof Notifications>(
  name: N,
  listener: (params: WithFile<Notifications[N]>) => void,
): void {
  notifications.addEventListener(name, (event) => listener((event as CustomEvent).detail));
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
