/** The widgets for each type of parameter. */
import { chooseFile, upload } from '../files/upload';
import { locked } from '../state/daemon';
import { during } from '../state/notices';
import type { Param } from '../state/params';
import { Segmented, Select } from '../widgets/Choices';
import { Field } from '../widgets/Field';
import { fileName, title } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';
import { Switch } from '../widgets/Switch';
import { ColorEditor } from './ColorEditor';
import { PartField, PartSlider, wholeOf } from './numbers';

/** Beyond this many letters in all, choices fold into a drop-down. */
const SEGMENTED_LETTERS = 20;

/** Tracks that show which way leads to which colour. */
const RAMPS: Record<string, string> = {
  'grade.temperature': '#5c8fe6, #777, #e6a845',
  'grade.tint': '#55b86a, #777, #cc62c4',
};

export const isNumber = ({ row }: Param) => !row.choices && (row.type === 'float' || row.type === 'int');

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
        brief={fileName(String(param.shown.value))}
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
  if (type !== 'bool') return <PartField {...wholeOf(param)} />;
  const checked = param.shown.value === true;
  return <Switch label={name} checked={checked} disabled={locked.value} onChange={(on) => param.set(on)} />;
}

/** What lies under it, at full width. */
export function Sliders({ param }: { param: Param }) {
  const { name, type } = param.row;
  if (type === 'rgb') return <ColorEditor param={param} />;
  if (!isNumber(param)) return null;
  const ramp = RAMPS[name];
  const style = ramp ? { '--ramp': `linear-gradient(90deg, ${ramp})`, '--fill': 'transparent' } : undefined;
  return <PartSlider {...wholeOf(param)} style={style} />;
}
