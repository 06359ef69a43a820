import { clamp } from './numbers';

interface Props {
  label: string;
  min: number;
  max: number;
  step: number;
  value: number;
  /** The track is filled from here to the thumb. */
  origin: number;
  valueText?: string;
  disabled?: boolean;
  style?: Record<string, string>;
  /** A press, or a key that is not repeating. */
  onGrab?: () => void;
  onInput: (value: number) => void;
}

const ARROWS: Record<string, number> = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };
const SHIFT_STEPS = 10;

export function Slider({ label, origin, valueText, style, onGrab, onInput, ...range }: Props) {
  const { min, max, step, value } = range;
  const share = (position: number) => clamp((position - min) / (max - min), 0, 1);

  const onKeyDown = (event: KeyboardEvent) => {
    if (!event.repeat) onGrab?.();
    const direction = ARROWS[event.key];
    if (!direction || !event.shiftKey) return;
    event.preventDefault();
    onInput(clamp(value + direction * SHIFT_STEPS * step, min, max));
  };

  return (
    <input
      type="range"
      class="slider"
      aria-label={label}
      aria-valuetext={valueText}
      {...range}
      style={{ ...style, '--from': share(Math.min(origin, value)), '--to': share(Math.max(origin, value)) }}
      onPointerDown={onGrab}
      onKeyDown={onKeyDown}
      onInput={(event) => onInput(event.currentTarget.valueAsNumber)}
    />
  );
}
