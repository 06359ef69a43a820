/** A colour as a colourist sets it: a wheel for its cast, a master for its level, and the three channels. */
import { locked } from '../state/daemon';
import { beginGesture, type Param } from '../state/params';
import { toRgb, toYCbCr, type YCbCr } from '../widgets/color';
import { onDrag } from '../widgets/drag';
import { type Part, PartField, PartSlider } from './numbers';
import { scaleOf, tidy } from './scale';

const CHANNELS = ['red', 'green', 'blue'];

/** The wheel is a trackball: a drag this long, wherever it starts, takes the puck from the middle to the rim. */
const PIXELS_TO_RIM = 200;

const colorOf = ({ shown }: Param) => shown.value as number[];

function dragTo(param: Param, color: YCbCr): void {
  param.drag(toRgb(color).map((value) => tidy(scaleOf(param.row), value)));
}

/** It lies as the vectorscope does, so the trace moves the way that the hand does. */
function Wheel({ param }: { param: Param }) {
  const { min = 0, max = 1 } = param.row;
  // An offset to black shows far more than a factor does.
  const rim = Math.min(max - min, 2) / (masterOf(param).initial === 0 ? 32 : 8);
  const { y, cb, cr } = toYCbCr(colorOf(param));
  const reach = Math.max(Math.hypot(cb, cr), rim);
  const roll = onDrag(() => {
    beginGesture();
    const gear = rim / PIXELS_TO_RIM;
    return (dx, dy) => dragTo(param, { y, cb: cb + dx * gear, cr: cr - dy * gear });
  });
  const neutralise = () => {
    beginGesture();
    dragTo(param, { y, cb: 0, cr: 0 });
  };
  return (
    <div
      class="wheel"
      aria-hidden="true"
      title="Drag to tint. A double click takes the tint away."
      inert={locked.value}
      style={{ '--x': cb / reach, '--y': -cr / reach }}
      onPointerDown={roll}
      onDblClick={neutralise}
    />
  );
}

export function masterOf(param: Param): Part {
  const { row } = param;
  const color = toYCbCr(colorOf(param));
  return {
    row,
    label: `${row.name} master`,
    value: tidy(scaleOf(row), color.y),
    initial: toYCbCr(row.default as number[]).y,
    drag: (y) => dragTo(param, { ...color, y }),
  };
}

function channelOf(param: Param, channel: number): Part {
  const { row } = param;
  const color = colorOf(param);
  return {
    row,
    label: `${row.name} ${CHANNELS[channel]}`,
    value: color[channel] ?? 0,
    initial: (row.default as number[])[channel] ?? 0,
    drag: (value) => param.drag(color.with(channel, value)),
  };
}

export function ColorEditor({ param }: { param: Param }) {
  const master = masterOf(param);
  // A typed level is not held to the range, so that the daemon says why it refuses.
  const type = (y: number) =>
    param.drag(colorOf(param).map((value) => Number((value + y - master.value).toFixed(6))));
  return (
    <div class="color">
      <Wheel param={param} />
      {CHANNELS.map((ink, channel) => (
        <div class="channel" key={ink}>
          <PartSlider
            {...channelOf(param, channel)}
            style={{ '--fill': `var(--${ink})`, '--knob': `var(--${ink})` }}
          />
          <PartField {...channelOf(param, channel)} />
        </div>
      ))}
      <div class="channel">
        <PartSlider {...master} />
        <PartField {...master} drag={type} />
      </div>
    </div>
  );
}
