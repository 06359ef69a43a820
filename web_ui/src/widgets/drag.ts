import type { TargetedPointerEvent } from 'preact';

/**
 * A `pointerdown` handler. `begin` notes where things stand, and returns the function that hears how far the
 * pointer has come since, in CSS pixels.
 */
export function onDrag(begin: () => (dx: number, dy: number) => void) {
  return ({
    currentTarget: element,
    button,
    pointerId,
    clientX,
    clientY,
  }: TargetedPointerEvent<HTMLElement>) => {
    if (button !== 0) return;
    const moved = begin();
    element.setPointerCapture(pointerId);
    element.onpointermove = (event) => moved(event.clientX - clientX, event.clientY - clientY);
    element.onlostpointercapture = () => {
      element.onpointermove = null;
    };
  };
}
