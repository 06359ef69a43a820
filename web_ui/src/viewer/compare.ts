/** A/B: a pinned look, A, against the live one, B. */
import { computed, effect, signal } from '@preact/signals';
import { call, messageOf, on } from '../rpc/client';
import { coalesce } from '../rpc/coalesce';
import type { Params, Values } from '../rpc/types';
import { locked, loop, paused, source } from '../state/daemon';
import { during } from '../state/notices';
import { stillKnown, valuesOf } from '../state/params';
import { decode, maxSize, overlay, target } from './stream';
import { output } from './viewport';

export type Mode = 'wipe' | 'flip' | 'difference';

export const mode = signal<Mode>('wipe');
/** Where the wipe is, as a share of the viewer's width. */
export const wipe = signal(0.5);
export const flipped = signal(false);
export const gain = signal(4);

export const pinnedLook = signal<Values | null>(null);
export const pinnedPicture = signal<{ bitmap: ImageBitmap; frame: number; view: string } | null>(null);
export const pinTrouble = signal<string | null>(null);

const cuts = signal(0);
on('event.scene', () => cuts.value++);
on('event.camera', () => cuts.value++);

/** A cannot keep up with a running clock, so it stays on the last frame that was paused at. */
const restingFrame = signal(0);
effect(() => {
  if (loop.value?.paused) restingFrame.value = loop.value.frame;
});

/** All but the look that the two pictures must have in common. */
const view = computed(() =>
  JSON.stringify([cuts.value, restingFrame.value, output.value, target.value, overlay.value, maxSize.value]),
);

async function capture(subject: Params['frame.capture']): Promise<void> {
  const asked = { look: pinnedLook.value, view: view.value };
  const options = { target: target.value, overlay: overlay.value, max_size: maxSize.value, binary: true };
  const { file, frame } = await call('frame.capture', { ...subject, ...options });
  const bitmap = await decode(file);
  if (pinnedLook.value !== asked.look) return bitmap.close();
  replacePicture({ bitmap, frame, view: asked.view });
}

function replacePicture(next: typeof pinnedPicture.value): void {
  const before = pinnedPicture.value;
  pinnedPicture.value = next;
  pinTrouble.value = null;
  before?.bitmap.close();
}

/** A is at first the live picture itself, so the difference starts at exactly nothing. */
export function pin(): Promise<void> {
  return during('Pinning the look…', async () => {
    if (source.value?.animated && !paused.value && !locked.value) await call('loop.pause');
    pinnedLook.value = valuesOf();
    await capture({ settle: false }).catch((error) => {
      unpin();
      throw error;
    });
  });
}

export function unpin(): void {
  pinnedLook.value = null;
  replacePicture(null);
}

export function flip(): void {
  flipped.value = mode.value !== 'flip' || !flipped.value;
  mode.value = 'flip';
}

const stale = computed(() => pinnedPicture.value !== null && pinnedPicture.value.view !== view.value);

const renderAside = coalesce(async () => {
  if (!pinnedLook.value || !stale.value) return;
  await capture({ set: stillKnown(pinnedLook.value), frame: restingFrame.value }).catch((error) => {
    pinTrouble.value = messageOf(error);
  });
});

effect(() => {
  if (view.value && stale.value) renderAside();
});
