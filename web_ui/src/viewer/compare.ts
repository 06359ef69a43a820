/** A/B: a pinned look, A, against the live one, B. */
import { computed, effect, signal } from '@preact/signals';
import { call, messageOf, on } from '../rpc/client';
import { coalesce } from '../rpc/coalesce';
import type { Params, Results, Values } from '../rpc/types';
import { locked, loop, paused, source } from '../state/daemon';
import { during } from '../state/notices';
import { stillKnown, valuesOf } from '../state/params';
import { decode, everyPixel, overlay, picture, target } from './stream';
import { output } from './viewport';

export type Mode = 'wipe' | 'flip' | 'difference';

type Pinned = Results['frame.capture'] & { bitmap: ImageBitmap; view: string };

export const mode = signal<Mode>('wipe');
/** Where the wipe is, as a share of the viewer's width. */
export const wipe = signal(0.5);
export const flipped = signal(false);
export const gain = signal(4);

export const pinnedLook = signal<Values | null>(null);
export const pinnedPicture = signal<Pinned | null>(null);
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
  JSON.stringify([cuts.value, restingFrame.value, output.value, target.value, overlay.value]),
);

/** With `revision`, a picture of any other is dropped. */
async function capture(subject: Params['frame.capture'], revision?: number): Promise<void> {
  const asked = { look: pinnedLook.value, view: view.value };
  const options = { target: target.value, overlay: overlay.value, binary: true };
  const { file, ...header } = await call('frame.capture', { ...subject, ...options });
  const bitmap = await decode(file);
  const wanted = pinnedLook.value === asked.look && header.revision === (revision ?? header.revision);
  if (wanted) replacePicture({ ...header, bitmap, view: asked.view });
  else bitmap.close();
}

function replacePicture(next: Pinned | null): void {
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

effect(() => {
  everyPixel.value = pinnedLook.value !== null;
});

/** A that was pinned while TAA or exposure was settling is taken again, if they settle before the next change. */
const outdone = computed(() => {
  const [a, b] = [pinnedPicture.value, picture.value];
  return a && b && !a.converged && b.converged && a.revision === b.revision && a.frame === b.frame;
});

outdone.subscribe((retake) => {
  if (retake) capture({ settle: false }, pinnedPicture.value?.revision).catch(() => {});
});
