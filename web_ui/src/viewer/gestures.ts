/** Turns mouse, pen and finger events into a few gestures. Points are from the element's corner. */
import type { Point } from './viewport';

export interface Gestures {
  hover(point: Point | null): void;
  tap(point: Point): void;
  drag(dx: number, dy: number, event: PointerEvent): void;
  /** A pinch or the wheel. A factor above 1 means closer. */
  zoom(factor: number, anchor: Point): void;
}

/** How far a press may wander and still be a tap, in CSS pixels. */
const TAP_SLACK = 4;
const WHEEL_PIXELS_PER_DOUBLING = 300;
const PIXELS_PER_LINE = 33;

const distance = (a: Point, b: Point) => Math.hypot(a.x - b.x, a.y - b.y);

/** Returns the function that stops listening. */
export function watchGestures(element: HTMLElement, on: Gestures): () => void {
  const pressed = new Map<number, Point>();
  let travelled = 0;

  const locate = (event: MouseEvent): Point => {
    const box = element.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  };

  const press = (event: PointerEvent) => {
    element.setPointerCapture(event.pointerId);
    pressed.set(event.pointerId, locate(event));
    travelled = pressed.size > 1 ? Infinity : 0;
  };

  const move = (event: PointerEvent) => {
    const from = pressed.get(event.pointerId);
    const to = locate(event);
    if (!from) return on.hover(to);
    pressed.set(event.pointerId, to);
    travelled += distance(from, to);
    // Zooming about the other finger keeps both fingers on what they hold.
    const other = [...pressed.values()].find((point) => point !== to);
    if (other) on.zoom(Math.max(distance(to, other), 1) / Math.max(distance(from, other), 1), other);
    else if (travelled > TAP_SLACK) on.drag(to.x - from.x, to.y - from.y, event);
  };

  const release = (event: PointerEvent) => {
    const tapped = event.type === 'pointerup' && event.button === 0 && travelled <= TAP_SLACK;
    if (pressed.delete(event.pointerId) && tapped) on.tap(locate(event));
  };

  const wheel = (event: WheelEvent) => {
    event.preventDefault();
    const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE);
    on.zoom(2 ** (-pixels / WHEEL_PIXELS_PER_DOUBLING), locate(event));
  };

  const listening = new AbortController();
  const { signal } = listening;
  element.addEventListener('pointerdown', press, { signal });
  element.addEventListener('pointermove', move, { signal });
  element.addEventListener('pointerup', release, { signal });
  element.addEventListener('pointercancel', release, { signal });
  element.addEventListener('pointerleave', () => on.hover(null), { signal });
  element.addEventListener('wheel', wheel, { signal, passive: false });
  return () => listening.abort();
}
