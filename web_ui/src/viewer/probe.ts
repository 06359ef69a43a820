/** One pixel, read through every stage. */
import { computed, signal } from '@preact/signals';
import { call } from '../rpc/client';
import type { Results } from '../rpc/types';
import { clamp } from '../widgets/numbers';
import { followPicture } from './follow';
import { middle, output, type Point, pixelAt } from './viewport';

/** The pointer, in the viewer's CSS pixels. */
export const pointer = signal<Point | null>(null);
/** A pixel that stays probed, as a tap or a click asks. */
export const held = signal<Point | null>(null);

const probed = computed(() => held.value ?? (pointer.value && pixelAt(pointer.value)));
const answer = signal<Results['frame.probe'] | null>(null);

export const reading = computed(() => probed.value && answer.value);

export function toggleHold(point = middle()): void {
  held.value = held.value ? null : pixelAt(point);
}

export function nudgeHeld(dx: number, dy: number): void {
  if (!held.value) return;
  const { width, height } = output.value;
  held.value = { x: clamp(held.value.x + dx, 0, width - 1), y: clamp(held.value.y + dy, 0, height - 1) };
}

output.subscribe(() => {
  held.value = null;
});

followPicture(
  () => probed.value,
  async (pixel) => {
    answer.value = await call('frame.probe', { ...pixel, settle: false });
  },
  16,
);
