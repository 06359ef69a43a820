/** The widgets for each type of parameter. */
import { chooseFile, upload } from '../files/upload';
import type { ParamRow } from '../rpc/types';
import { locked } from '../state/daemon';
import { during } from '../state/notices';
import { beginGesture, type Param } from '../state/params';
import { Segmented, Select } from '../widgets/Choices';
import { Field } from '../widgets/Field';
import { title } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';
import { Slider } from '../widgets/Slider';
import { Switch } from '../widgets/Switch';
import { scaleFor } from './scale';

/** Beyond this many letters in all, choices fold into a drop-down. */
const SEGMENTED_LETTERS = 20;
const CHANNELS = ['red', 'green', 'blue'];

/** Tracks that show which way leads to which colour. */
const RAMPS: Record<string, string> = {
  'grade.temperature': '#5c8fe6, #777, #e6a845',
  'grade.tint': '#55b86a, #777, #cc62c4',
};

/** A number of a parameter: its only one, or one channel's. */
interface Part {
  row: ParamRow;
  label: string;
  value: number;
  initial: number;
  set(value: number): void;
  drag(value: number): void;
}

function partOf(param: Param, channel?: number): Part {
  const { row, shown } = param;
  const pick = (value: unknown) => Number(Array.isArray(value) ? value[channel ?? 0] : value);
  const put = (value: number) => (Array.isArray(shown.value) ? shown.value.with(channel ?? 0, value) : value);
  return {
    row,
    label: channel === undefined ? row.name : `${row.name} ${CHANNELS[channel]}`,
    value: pick(shown.value),
    initial: pick(row.default),
    set: (value) => param.set(put(value)),
    drag: (value) => param.drag(put(value)),
  };
}

const scaleOf = ({ min = 0, max = 1, type }: ParamRow) => scaleFor(min, max, type === 'int');

/** It takes any number: the daemon is the judge of the range, and says why it refuses. */
function PartField({ row, label, value, set }: Part) {
  return (
    <Field
      label={label}
      class="field"
      type="number"
      step={scaleOf(row).step}
      value={String(value)}
      disabled={locked.value}
      onCommit={(text) => set(Number(text))}
    />
  );
}

function PartSlider({ row, label, value, initial, drag, style }: Part & { style?: Record<string, string> }) {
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

function ChoiceEditor({ param }: { param: Param }) {
  const choices = param.row.choices ?? [];
  const Widget = choices.join('').length > SEGMENTED_LETTERS ? Select : Segmented;
  return (
    <Widget
      label={param.row.name}
      options={choices.map((choice) => [choice, title(String(choice))] as const)}
      value={param.shown.value as string | number}
      disabled={locked.value}
      onChange={(choice: string | number) => param.set(choice)}
    />
  );
}

function FileEditor({ param }: { param: Param }) {
  const browse = () =>
    chooseFile((file) => during(`Uploading ${file.name}…`, async () => param.set(await upload(file))));
  return (
    <>
      <Field
        label={param.row.name}
        class="field file"
        type="text"
        placeholder="None"
        value={String(param.shown.value)}
        disabled={locked.value}
        onCommit={(path) => param.set(path)}
      />
      <IconButton icon="folder" label={`Upload ${param.row.name}`} disabled={locked.value} onClick={browse} />
    </>
  );
}

/** What stands beside the name. */
export function InlineEditor({ param }: { param: Param }) {
  const { name, type, choices } = param.row;
  if (choices) return <ChoiceEditor param={param} />;
  if (type === 'file') return <FileEditor param={param} />;
  if (type === 'rgb') return null;
  if (type !== 'bool') return <PartField {...partOf(param)} />;
  const checked = param.shown.value === true;
  return <Switch label={name} checked={checked} disabled={locked.value} onChange={(on) => param.set(on)} />;
}

/** What lies under it, at full width. */
export function Sliders({ param }: { param: Param }) {
  const { name, type, choices } = param.row;
  if (type === 'rgb') {
    return CHANNELS.map((color, channel) => (
      <div class="channel" key={color}>
        <PartSlider
          {...partOf(param, channel)}
          style={{ '--fill': `var(--${color})`, '--knob': `var(--${color})` }}
        />
        <PartField {...partOf(param, channel)} />
      </div>
    ));
  }
  if (choices || (type !== 'float' && type !== 'int')) return null;
  const ramp = RAMPS[name];
  const style = ramp ? { '--ramp': `linear-gradient(90deg, ${ramp})`, '--fill': 'transparent' } : undefined;
  return <PartSlider {...partOf(param)} style={style} />;
}
