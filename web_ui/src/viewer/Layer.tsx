import { effect, type ReadonlySignal } from '@preact/signals';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { placement } from './viewport';

interface Props {
  name: 'live' | 'pinned';
  label: string;
  picture: ReadonlySignal<{ bitmap: ImageBitmap } | null>;
  clip?: string;
}

/** A canvas holds the picture pixel for pixel and the browser scales it, so panning redraws nothing. */
export function Layer({ name, label, picture, clip }: Props) {
  const ref = useRef<HTMLCanvasElement>(null);

  useLayoutEffect(() => {
    const canvas = ref.current;
    const context = canvas?.getContext('2d', { alpha: false });
    if (!canvas || !context) return;
    const stopDrawing = effect(() => {
      const bitmap = picture.value?.bitmap;
      canvas.hidden = !bitmap;
      if (!bitmap) return;
      if (canvas.width !== bitmap.width) canvas.width = bitmap.width;
      if (canvas.height !== bitmap.height) canvas.height = bitmap.height;
      context.drawImage(bitmap, 0, 0);
    });
    const stopPlacing = effect(() => {
      const { x, y, width, height } = placement.value;
      const bitmap = picture.value?.bitmap;
      if (!bitmap) return;
      canvas.style.transform = `translate(${x}px, ${y}px) scale(${width / bitmap.width}, ${height / bitmap.height})`;
      canvas.classList.toggle('magnified', width * devicePixelRatio >= 2 * bitmap.width);
    });
    return () => {
      stopDrawing();
      stopPlacing();
    };
  }, [picture]);

  return (
    <div class={`layer ${name}`} style={{ clipPath: clip }}>
      <canvas ref={ref} role="img" aria-label={label} />
    </div>
  );
}
