/** The loop's clock: pause, step and scrub. */
import { computed, signal } from '@preact/signals';
import { call } from '../rpc/client';
import { coalesce } from '../rpc/coalesce';
import { loop, paused } from '../state/daemon';
import { report } from '../state/notices';
import { picture } from './stream';

const sought = signal<number | null>(null);

/** While the clock runs, only pictures tell the frame. */
export const frame = computed(() => sought.value ?? (paused.value ? loop.value : picture.value)?.frame ?? 0);

export function togglePause(): void {
  call(paused.value ? 'loop.resume' : 'loop.pause').catch(report);
}

const send = coalesce(async () => {
  const wanted = sought.value;
  if (wanted === null) return;
  if (!paused.value) call('loop.pause').catch(report);
  await call('loop.seek', { frame: wanted }).catch(report);
  if (sought.value === wanted) sought.value = null;
});

export function seek(to: number): void {
  sought.value = to;
  send();
}

/** Unlike a seek, this keeps TAA's history. */
export const stepForward = coalesce(async () => {
  await call('loop.step').catch(report);
});

export function stepBack(): void {
  seek(Math.max(frame.value - 1, 0));
}
