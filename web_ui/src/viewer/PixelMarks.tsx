/** Drawn over the picture: the held pixel, and close up, a grid with each pixel's 8-bit values. */
import { computed } from '@preact/signals';
import { Drawing, type Painter } from '../widgets/Drawing';
import type { Size } from '../widgets/useSize';
import { pinnedPicture } from './compare';
import { held } from './probe';
import { picture, target } from './stream';
import { output, placement } from './viewport';

/** Sizes of a pixel on the screen, in CSS pixels. */
const GRID_FROM = 16;
const VALUES_FROM = 48;

const LINE_HEIGHT = 12;
const INKS = ['#ffb3ab', '#aef5bd', '#bcd2ff'];
const PLATE = { width: 28, height: 40 };

const pixelSize = computed(() => placement.value.width / output.value.width);
const wanted = computed(() => held.value !== null || pixelSize.value >= GRID_FROM);

/** The pixels that can be seen along one axis, as the first and their count. */
function span(offset: number, room: number, pixels: number): [first: number, count: number] {
  const first = Math.max(Math.floor(-offset / pixelSize.value), 0);
  return [first, Math.min(Math.ceil((room - offset) / pixelSize.value), pixels) - first];
}

export function readPixels(bitmap: ImageBitmap, left: number, top: number, columns: number, rows: number) {
  const context = new OffscreenCanvas(columns, rows).getContext('2d');
  context?.drawImage(bitmap, -left, -top);
  return context?.getImageData(0, 0, columns, rows).data;
}

function paintPixels(context: CanvasRenderingContext2D, room: Size): void {
  const side = pixelSize.value;
  const [left, columns] = span(placement.value.x, room.width, output.value.width);
  const [top, rows] = span(placement.value.y, room.height, output.value.height);
  context.fillStyle = '#0003';
  for (let i = 0; i <= columns; i++) context.fillRect((left + i) * side, top * side, 1, rows * side);
  for (let i = 0; i <= rows; i++) context.fillRect(left * side, (top + i) * side, columns * side, 1);

  // Only the lossless final picture, unmarked and at full size, holds the true values.
  const live = picture.value;
  if (side < VALUES_FROM || pinnedPicture.value || columns < 1 || rows < 1) return;
  if (live?.format !== 'png' || live.width !== live.source_width) return;
  if (target.value !== 'final' || live.overlay !== 'none') return;
  const pixels = readPixels(live.bitmap, left, top, columns, rows);
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (let i = 0; pixels && i < columns * rows; i++) {
    const x = (left + (i % columns) + 0.5) * side;
    const y = (top + Math.floor(i / columns) + 0.5) * side;
    context.fillStyle = '#000000a0';
    context.beginPath();
    context.roundRect(x - PLATE.width / 2, y - PLATE.height / 2, PLATE.width, PLATE.height, 4);
    context.fill();
    INKS.forEach((ink, channel) => {
      context.fillStyle = ink;
      context.fillText(String(pixels[4 * i + channel]), x, y + (channel - 1) * LINE_HEIGHT);
    });
  }
}

const paint: Painter = (context, room) => {
  const side = pixelSize.value;
  context.translate(placement.value.x, placement.value.y);
  if (side >= GRID_FROM) paintPixels(context, room);
  if (!held.value) return;
  context.translate((held.value.x + 0.5) * side, (held.value.y + 0.5) * side);
  const box = Math.max(side, 9);
  for (const [ink, width] of [['#000', 3] as const, ['#fff', 1] as const]) {
    context.strokeStyle = ink;
    context.lineWidth = width;
    context.strokeRect(-box / 2, -box / 2, box, box);
  }
};

export function PixelMarks() {
  return wanted.value ? <Drawing label="Pixel grid" paint={paint} /> : null;
}
