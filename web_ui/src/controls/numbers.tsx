/** The widgets for one number: a parameter's only one, or a part of its colour. */
import type { ParamRow } from '../rpc/types';
import { locked } from '../state/daemon';
import { beginGesture, type Param } from '../state/params';
import { onDrag } from '../widgets/drag';
import { Field } from '../widgets/Field';
import { Slider } from '../widgets/Slider';
import { scaleOf } from './scale';

export interface Part {
  row: ParamRow;
  label: string;
  value: number;
  initial: number;
  /** Carries on the current gesture. */
  drag(value: number): void;
}

export function wholeOf(param: Param): Part {
  const { row, shown } = param;
  const drag = (value: number) => param.drag(value);
  return { row, label: row.name, value: Number(shown.value), initial: Number(row.default), drag };
}

function set({ drag }: Part, value: number): void {
  beginGesture();
  drag(value);
}

/** It takes any number: the daemon is the judge of the range, and says why it refuses. */
export function PartField(part: Part) {
  return (
    <Field
      label={part.label}
      class="field"
      type="number"
      step={scaleOf(part.row).step}
      value={String(part.value)}
      disabled={locked.value}
      onCommit={(text) => set(part, Number(text))}
    />
  );
}

export function PartSlider({ style, ...part }: Part & { style?: Record<string, string> }) {
  const { row, label, value, initial, drag } = part;
  const { toPosition, toValue, ...range } = scaleOf(row);
  return (
    <Slider
      {...range}
      label={label}
      value={toPosition(value)}
      origin={toPosition(initial)}
      valueText={`${value} ${row.unit}`.trim()}
      disabled={locked.value}
      style={style}
      onGrab={beginGesture}
      onInput={(position) => drag(toValue(position))}
    />
  );
}

const PIXELS_PER_INTEGER = 12;

/** Finer than the slider: one of its steps for each pixel of a drag. */
export function fineDrag({ row, value, drag }: Part) {
  const { toPosition, toValue, step } = scaleOf(row);
  const perPixel = row.type === 'int' ? step / PIXELS_PER_INTEGER : step;
  return onDrag(() => {
    beginGesture();
    return (dx) => drag(toValue(toPosition(value) + dx * perPixel));
  });
}
