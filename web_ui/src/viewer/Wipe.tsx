import { onDrag } from '../widgets/drag';
import { clamp } from '../widgets/numbers';
import { wipe } from './compare';
import { room } from './viewport';

const KEY_STEPS: Record<string, number> = { ArrowLeft: -0.02, ArrowRight: 0.02, Home: -1, End: 1 };

function moveTo(share: number): void {
  wipe.value = clamp(share, 0, 1);
}

const drag = onDrag(() => {
  const start = wipe.value;
  return (dx) => moveTo(start + dx / room.value.width);
});

/** The line between A and B. */
export function Wipe() {
  return (
    <div
      class="wipe"
      role="slider"
      tabIndex={0}
      aria-label="Wipe"
      aria-valuenow={Math.round(100 * wipe.value)}
      style={{ left: `${100 * wipe.value}%` }}
      onPointerDown={drag}
      onKeyDown={(event) => moveTo(wipe.value + (KEY_STEPS[event.key] ?? 0))}
    />
  );
}
