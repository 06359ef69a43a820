import { effect } from '@preact/signals';
import { useEffect, useRef } from 'preact/hooks';
import { type Size, useSize } from './useSize';

export const CANVAS_FONT = '10px Inter, system-ui, sans-serif';

/** Paints in CSS pixels, on a cleared canvas. */
export type Painter = (context: CanvasRenderingContext2D, size: Size) => void;

/** A sharp canvas that fills its parent. It is painted again when a signal that `paint` read changes. */
export function Drawing({ label, paint }: { label: string; paint: Painter }) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const size = useSize(canvas);
  useEffect(() => {
    const context = canvas.current?.getContext('2d');
    if (!context || size.width === 0) return;
    return effect(() => {
      context.canvas.width = Math.round(size.width * devicePixelRatio);
      context.canvas.height = Math.round(size.height * devicePixelRatio);
      context.scale(devicePixelRatio, devicePixelRatio);
      context.font = CANVAS_FONT;
      paint(context, size);
    });
  }, [size, paint]);
  return <canvas ref={canvas} class="drawing" role="img" aria-label={label} />;
}
