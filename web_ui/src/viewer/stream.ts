/** The live picture: which one is wanted, and the newest that has come. */
import { computed, effect, signal } from '@preact/signals';
import { call, messageOf, notify, on } from '../rpc/client';
import { online } from '../rpc/link';
import type { Notifications, Overlay } from '../rpc/types';
import { pageVisible, targets } from '../state/daemon';
import { output, placement } from './viewport';

/** Viewers choose among a few sizes, so that they can share an encode. */
const SIZES = [640, 1280, 1920, 2560];

export const overlay = signal<Overlay>('none');
export const chosenTarget = signal('final');

/** Falls back while the chosen target does not exist, as when its effect is off. */
export const target = computed(() =>
  targets.value?.targets.some(({ name }) => name === chosenTarget.value) ? chosenTarget.value : 'final',
);

/** While on, zooming cannot change the picture's size, which a comparison relies on. */
export const everyPixel = signal(false);

/** No more pixels than the screen can show. */
const maxSize = computed(() => {
  if (everyPixel.value || overlay.value === 'non_finite') return undefined;
  const longEdge = ({ width, height }: { width: number; height: number }) => Math.max(width, height);
  const needed = longEdge(placement.value) * devicePixelRatio;
  return SIZES.find((size) => size >= needed && size < longEdge(output.value));
});

export type Picture = Notifications['stream.frame'] & { bitmap: ImageBitmap; overlay: Overlay };

export const picture = signal<Picture | null>(null);
export const trouble = signal<string | null>(null);

/** The values are wanted as they are, whatever the file says about its colour space. */
export const decode = (file: Blob) => createImageBitmap(file, { colorSpaceConversion: 'none' });

let current: number | null = null;

effect(() => {
  if (!online.value || !pageVisible.value) return;
  let wanted = true;
  call('stream.start', { target: target.value, overlay: overlay.value, max_size: maxSize.value }).then(
    ({ stream }) => {
      if (wanted) current = stream;
      else notify('stream.stop', { stream });
    },
    (error) => {
      if (wanted) trouble.value = messageOf(error);
    },
  );
  return () => {
    wanted = false;
    if (current !== null) notify('stream.stop', { stream: current });
    current = null;
  };
});

// The daemon sends nothing more until the acknowledgement, so pictures cannot overtake each other or pile up.
on('stream.frame', async ({ file, ...header }) => {
  const bitmap = await decode(file).catch(() => null);
  if (header.stream !== current) return bitmap?.close();
  notify('stream.ack', { stream: header.stream, sequence: header.sequence });
  if (!bitmap) return;
  const { source_width: width, source_height: height } = header;
  if (width !== output.value.width || height !== output.value.height) output.value = { width, height };
  const before = picture.value;
  picture.value = { ...header, bitmap, overlay: overlay.value };
  before?.bitmap.close();
  trouble.value = null;
});

on('stream.error', ({ stream, message }) => {
  if (stream === current) trouble.value = message;
});
