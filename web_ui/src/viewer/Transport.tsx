import { locked, loop, paused, source } from '../state/daemon';
import { Field } from '../widgets/Field';
import { IconButton } from '../widgets/IconButton';
import { Slider } from '../widgets/Slider';
import { frame, seek, stepBack, stepForward, togglePause } from './clock';
import { picture } from './stream';

const FRAME_RATE = 60;
const ENDLESS_SPAN = 30 * FRAME_RATE;

/** The slider spans one loop of the source, or half a minute of an endless one: the one that is playing. */
function Scrubber() {
  const span = source.value?.frames || ENDLESS_SPAN;
  const start = frame.value - (frame.value % span);
  return (
    <Slider
      label="Scrub"
      min={0}
      max={Math.max(span - 1, 1)}
      step={1}
      origin={0}
      value={frame.value % span}
      disabled={locked.value || !source.value?.animated}
      onInput={(offset) => seek(start + offset)}
    />
  );
}

/** Whether the picture can be trusted to the last bit. */
function Fidelity() {
  const shown = picture.value;
  const moving = !paused.value && source.value?.animated;
  const state =
    shown?.format === 'png' ? 'lossless' : moving || loop.value?.converged ? 'preview' : 'settling';
  return <span class="hint">{shown && `${(frame.value / FRAME_RATE).toFixed(2)} s · ${state}`}</span>;
}

function FrameNumber() {
  return (
    <Field
      label="Frame"
      class="field"
      type="number"
      value={String(frame.value)}
      disabled={locked.value}
      onCommit={(text) => seek(Number(text))}
    />
  );
}

export function Transport() {
  const disabled = locked.value;
  return (
    <div class="bar transport">
      <IconButton
        icon="previous"
        label="Previous frame"
        shortcut=","
        disabled={disabled}
        onClick={stepBack}
      />
      <IconButton
        icon={paused.value ? 'play' : 'pause'}
        label={paused.value ? 'Play' : 'Pause'}
        shortcut="Space"
        disabled={disabled}
        onClick={togglePause}
      />
      <IconButton icon="next" label="Next frame" shortcut="." disabled={disabled} onClick={stepForward} />
      <Scrubber />
      <FrameNumber />
      <Fidelity />
    </div>
  );
}
