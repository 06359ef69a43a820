/** One marked pixel is too small to see in a whole picture, so each gets a ring. */
import { computed } from '@preact/signals';
import { Drawing, type Painter } from '../widgets/Drawing';
import { readPixels } from './PixelMarks';
import { overlay, picture } from './stream';
import { type Point, placement } from './viewport';

/** The overlay is grey but for its magenta marks. JPEG leaves little of a lone one's colour. */
const LEAST_MAGENTA = 20;
/** Marks share a ring within a cell, of which there are this many across the picture. */
const CELLS = 48;
const RADIUS = 9;

/** As shares of the picture's width and height. */
const marks = computed((): Point[] => {
  if (picture.value?.overlay !== 'non_finite') return [];
  const { bitmap, width, height } = picture.value;
  const pixels = readPixels(bitmap, 0, 0, width, height) ?? [];
  const cells = new Map<number, Point>();
  for (let i = 0; i < width * height; i++) {
    if ((pixels[4 * i] ?? 0) - (pixels[4 * i + 1] ?? 0) < LEAST_MAGENTA) continue;
    const [x, y] = [((i % width) + 0.5) / width, (Math.floor(i / width) + 0.5) / height];
    cells.set(Math.floor(y * CELLS) * CELLS + Math.floor(x * CELLS), { x, y });
  }
  return [...cells.values()];
});

const paint: Painter = (context) => {
  const { x, y, width, height } = placement.value;
  context.strokeStyle = '#ff00ff';
  context.lineWidth = 1.5;
  for (const mark of marks.value) {
    context.beginPath();
    context.arc(x + mark.x * width, y + mark.y * height, RADIUS, 0, 2 * Math.PI);
    context.stroke();
  }
};

export function NonFiniteRings() {
  return overlay.value === 'non_finite' ? (
    <Drawing label="Rings around non-finite pixels" paint={paint} />
  ) : null;
}
