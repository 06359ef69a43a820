/** What the daemon says about itself, kept current by its events. */
import { computed, type Signal, signal } from '@preact/signals';
import { call, on } from '../rpc/client';
import { coalesce, sleep } from '../rpc/coalesce';
import { online, whenOnline } from '../rpc/link';
import type { Notifications, Results } from '../rpc/types';

/** A drag is a burst of events; this spaces the reads that follow them. */
const REREAD_MS = 250;

/** An answer that is read again on every connection, and after any of some events. */
function mirror<T>(read: () => Promise<T>, ...events: (keyof Notifications)[]): Signal<T | null> {
  const answer = signal<T | null>(null);
  const refresh = coalesce(async () => {
    answer.value = await read().catch(() => answer.peek());
    await sleep(REREAD_MS);
  });
  whenOnline(refresh);
  for (const event of events) on(event, refresh);
  return answer;
}

export const info = mirror(() => call('system.info'), 'event.log', 'event.schema');
export const scenes = mirror(() => call('scene.list'), 'event.scene');
export const presets = mirror(() => call('presets.list'), 'event.presets');
export const camera = mirror(() => call('camera.get'), 'event.camera', 'event.scene');
export const targets = mirror(() => call('frame.targets'), 'event.params', 'event.scene', 'event.schema');

export const loop = mirror(() => call('loop.status'), 'event.params', 'event.scene');

type LoopListener = (before: Results['loop.status'], now: Notifications['event.loop']) => void;
const loopListeners: LoopListener[] = [];

/** As `event.loop`, which does not say what changed, but with the status that it replaces. */
export function onLoopChange(listener: LoopListener): void {
  loopListeners.push(listener);
}

on('event.loop', (now) => {
  const before = loop.value;
  loop.value = now;
  if (before) for (const listener of loopListeners) listener(before, now);
});

export const source = computed(() => scenes.value?.current);
/** A program that embeds the library draws its own scene, at its own size, and never rests. */
export const hosted = computed(() => source.value?.kind === 'host');
export const paused = computed(() => loop.value?.paused ?? false);
export const readOnly = computed(() => info.value?.read_only ?? false);

/** Whether nothing can be changed from here. */
export const locked = computed(() => readOnly.value || !online.value);

export const pageVisible = signal(!document.hidden);
document.addEventListener('visibilitychange', () => {
  pageVisible.value = !document.hidden;
});
