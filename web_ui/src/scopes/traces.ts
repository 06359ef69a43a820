/** The waveform, the parade and the vectorscope. The daemon counts pixels into one picture of three panels. */
import { toYCbCr } from '../widgets/color';
import type { Size } from '../widgets/useSize';
import { type Area, areaIn, ink, ruleLevels } from './graticule';

export type Traces = Record<'luma' | 'parade' | 'vectorscope', ImageBitmap>;

/** Cuts the picture up, so that scaling one panel does not bleed the next into it. */
export async function tracesFrom(picture: ImageBitmap): Promise<Traces> {
  const cut = (x: number, width: number) => createImageBitmap(picture, x, 0, width, picture.height);
  const [luma, parade, vectorscope] = await Promise.all([cut(0, 256), cut(256, 384), cut(640, 256)]);
  picture.close();
  return { luma, parade, vectorscope };
}

/** The traces are on black, which would show as a box on the panel. */
function lightenPanel(context: CanvasRenderingContext2D, size: Size, trace: ImageBitmap, area: Area): void {
  context.fillStyle = ink.panel;
  context.fillRect(0, 0, size.width, size.height);
  context.globalCompositeOperation = 'lighten';
  context.imageSmoothingQuality = 'high';
  context.drawImage(trace, area.x, area.y, area.width, area.height);
  context.globalCompositeOperation = 'source-over';
}

export function paintWaveform(context: CanvasRenderingContext2D, size: Size, trace: ImageBitmap): void {
  const area = areaIn(size, { left: true });
  lightenPanel(context, size, trace, area);
  ruleLevels(context, area);
}

/** Rec.709 Cb and Cr of the colour bars, as offsets on the screen. */
const bars = Object.entries({
  R: [1, 0, 0],
  Y: [1, 1, 0],
  G: [0, 1, 0],
  C: [0, 1, 1],
  B: [0, 0, 1],
  M: [1, 0, 1],
}).map(([name, color]) => {
  const { cb, cr } = toYCbCr(color);
  return { name, x: cb, y: -cr };
});

const BAR_LEVEL = 0.75;
const SKIN_TONE_ANGLE = (123 * Math.PI) / 180;

export function paintVectorscope(
  context: CanvasRenderingContext2D,
  size: Size,
  trace: ImageBitmap,
  gain: number,
): void {
  const radius = Math.max(Math.min(size.width, size.height) / 2 - 13, 1);
  const span = 2 * radius * gain;
  const [x, y] = [size.width / 2, size.height / 2 - 1];
  lightenPanel(context, size, trace, { x: x - span / 2, y: y - span / 2, width: span, height: span });
  context.translate(x, y);

  const dial = new Path2D();
  dial.arc(0, 0, radius, 0, 2 * Math.PI);
  dial.rect(-radius, 0, 2 * radius, 0);
  dial.rect(0, -radius, 0, 2 * radius);
  dial.moveTo(0, 0);
  dial.lineTo(radius * Math.cos(SKIN_TONE_ANGLE), -radius * Math.sin(SKIN_TONE_ANGLE));
  context.strokeStyle = ink.rule;
  context.stroke(dial);

  context.strokeStyle = '#ffffff55';
  context.fillStyle = ink.label;
  context.textAlign = 'center';
  context.textBaseline = 'middle';
  for (const bar of bars) {
    const reach = span * BAR_LEVEL;
    const label = (radius + 7) / Math.hypot(bar.x, bar.y);
    context.strokeRect(bar.x * reach - 3, bar.y * reach - 3, 6, 6);
    context.fillText(bar.name, bar.x * label, bar.y * label);
  }
}
