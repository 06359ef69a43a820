/** Where the picture lies in the viewer: zoom and pan, which survive a change of target or size. */
import { batch, computed, signal } from '@preact/signals';
import { clamp } from '../widgets/numbers';
import type { Size } from '../widgets/useSize';

export interface Point {
  x: number;
  y: number;
}

const MIN_ZOOM = 1 / 32;
const MAX_ZOOM = 256;

/** The viewer, in CSS pixels, and the output, in its own. */
export const room = signal<Size>({ width: 0, height: 0 });
export const output = signal<Size>({ width: 1, height: 1 });

/** Screen pixels for each output pixel; null to fit. */
const chosenZoom = signal<number | null>(null);
/** The point of the picture at the viewer's middle, as shares of its width and height. */
const centre = signal<Point>({ x: 0.5, y: 0.5 });

export const fitted = computed(() => chosenZoom.value === null);

export const zoom = computed(
  () =>
    chosenZoom.value ??
    devicePixelRatio *
      Math.min(room.value.width / output.value.width, room.value.height / output.value.height),
);

/** In CSS pixels from the viewer's corner. It starts on a screen pixel, so that 100% is not resampled. */
export const placement = computed((): Point & Size => {
  const snap = (position: number) => Math.round(position * devicePixelRatio) / devicePixelRatio;
  const width = (output.value.width * zoom.value) / devicePixelRatio;
  const height = (output.value.height * zoom.value) / devicePixelRatio;
  return {
    x: snap(room.value.width / 2 - centre.value.x * width),
    y: snap(room.value.height / 2 - centre.value.y * height),
    width,
    height,
  };
});

export const middle = (): Point => ({ x: room.value.width / 2, y: room.value.height / 2 });

export function fit(): void {
  batch(() => {
    chosenZoom.value = null;
    centre.value = { x: 0.5, y: 0.5 };
  });
}

export function panBy(dx: number, dy: number): void {
  if (fitted.value) return;
  const { width, height } = placement.value;
  centre.value = {
    x: clamp(centre.value.x - dx / width, 0, 1),
    y: clamp(centre.value.y - dy / height, 0, 1),
  };
}

/** Keeps what lies under `anchor` in place. */
export function zoomTo(wanted: number, anchor = middle()): void {
  const next = clamp(wanted, MIN_ZOOM, MAX_ZOOM);
  const growth = next / zoom.value - 1;
  batch(() => {
    chosenZoom.value = next;
    panBy((middle().x - anchor.x) * growth, (middle().y - anchor.y) * growth);
  });
}

/** Between the whole picture and a close look at one place. */
export function toggleFit(anchor: Point): void {
  if (fitted.value) zoomTo(2 ** Math.max(Math.ceil(Math.log2(2 * zoom.value)), 0), anchor);
  else fit();
}

/** To the next power of two, at which every pixel has the same size. */
export function zoomStep(direction: 1 | -1): void {
  const power = Math.log2(zoom.value);
  zoomTo(2 ** (direction > 0 ? Math.floor(power) + 1 : Math.ceil(power) - 1));
}

/** The output pixel under a point of the viewer, if there is one. */
export function pixelAt(point: Point): Point | null {
  const { x, y, width, height } = placement.value;
  const u = (point.x - x) / width;
  const v = (point.y - y) / height;
  if (!(u >= 0 && u < 1 && v >= 0 && v < 1)) return null;
  return { x: Math.floor(u * output.value.width), y: Math.floor(v * output.value.height) };
}
