import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { online } from '../rpc/link';
import { useSize } from '../widgets/useSize';
import { approach, dollying, orbit, orbiting, slide } from './camera';
import { flipped, gain, mode, pinnedPicture, pinTrouble, wipe } from './compare';
import { type Gestures, watchGestures } from './gestures';
import { Layer } from './Layer';
import { Legend } from './Legend';
import { NonFiniteRings } from './NonFiniteRings';
import { PixelMarks } from './PixelMarks';
import { ProbeCard } from './ProbeCard';
import { held, nudgeHeld, pointer, toggleHold } from './probe';
import { picture, trouble } from './stream';
import { panBy, room, toggleFit, zoom, zoomTo } from './viewport';
import { Wipe } from './Wipe';

const PIXELS_PER_KEY = 24;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

function drag(dx: number, dy: number, { shiftKey }: { shiftKey: boolean }): void {
  (!orbiting.value ? panBy : shiftKey ? slide : orbit)(dx, dy);
}

const gestures: Gestures = {
  hover: (point) => {
    pointer.value = point;
  },
  tap: toggleHold,
  drag: (dx, dy, event) => {
    pointer.value = null;
    drag(dx, dy, event);
  },
  zoom: (factor, anchor) => (dollying.value ? approach(factor) : zoomTo(zoom.value * factor, anchor)),
};

function onKeyDown(event: KeyboardEvent): void {
  if (event.key === 'Enter') toggleHold();
  const arrow = ARROWS[event.key];
  if (!arrow) return;
  event.preventDefault();
  if (held.value) nudgeHeld(...arrow);
  else drag(-arrow[0] * PIXELS_PER_KEY, -arrow[1] * PIXELS_PER_KEY, event);
}

function Layers() {
  const comparing = pinnedPicture.value && mode.value;
  const shareOfA = comparing === 'wipe' ? wipe.value : comparing === 'flip' ? Number(flipped.value) : 1;
  return (
    <div class={comparing === 'difference' ? 'layers difference' : 'layers'} style={{ '--gain': gain.value }}>
      <Layer name="live" label="Live picture" picture={picture} />
      {comparing && (
        <Layer
          name="pinned"
          label="Pinned picture"
          picture={pinnedPicture}
          clip={`inset(0 ${100 * (1 - shareOfA)}% 0 0)`}
        />
      )}
    </div>
  );
}

function Comparison() {
  const pinned = pinnedPicture.value;
  if (!pinned) return null;
  const behind = pinned.frame === picture.value?.frame ? '' : ` · frame ${pinned.frame}`;
  const labels = {
    wipe: [`A${behind}`, 'B'],
    flip: flipped.value ? [`A${behind}`] : ['', 'B'],
    difference: [`|A − B| × ${gain.value}${behind}`],
  };
  const [left, right] = labels[mode.value];
  return (
    <>
      {mode.value === 'wipe' && <Wipe />}
      {left && (
        <div class="chip left">{pinTrouble.value ? `A is out of date: ${pinTrouble.value}` : left}</div>
      )}
      {right && <div class="chip right">{right}</div>}
    </>
  );
}

function Placeholder() {
  const text = trouble.value ?? (online.value && !picture.value ? 'Waiting for the first frame…' : null);
  return text ? <p class="chip placeholder">{text}</p> : null;
}

export function Viewer({ children }: { children: ComponentChildren }) {
  const surface = useRef<HTMLDivElement>(null);
  const size = useSize(surface);
  useLayoutEffect(() => {
    room.value = size;
  }, [size]);
  useLayoutEffect(() => (surface.current ? watchGestures(surface.current, gestures) : undefined), []);

  return (
    <div class="viewer">
      <div
        ref={surface}
        class={orbiting.value ? 'surface orbiting' : 'surface'}
        role="application"
        aria-label="Viewer"
        // biome-ignore lint/a11y/noNoninteractiveTabindex: the arrow keys pan, orbit and move the probe
        tabIndex={0}
        onKeyDown={onKeyDown}
        onDblClick={({ offsetX, offsetY }) => toggleFit({ x: offsetX, y: offsetY })}
      >
        <Layers />
        <PixelMarks />
        <NonFiniteRings />
      </div>
      <Comparison />
      <Placeholder />
      <Legend />
      <ProbeCard />
      {children}
    </div>
  );
}
