import { camera, locked, source, targets } from '../state/daemon';
import { setValues } from '../state/params';
import { bind } from '../widgets/bind';
import { Segmented, Select } from '../widgets/Choices';
import { significant } from '../widgets/format';
import { Icon } from '../widgets/Icon';
import { IconButton } from '../widgets/IconButton';
import { cameraTool, chooseCamera, dollying, movable } from './camera';
import { flipped, gain, mode, pin, pinnedLook, unpin } from './compare';
import { chosenTarget, overlay, target } from './stream';
import { fit, fitted, zoom, zoomTo } from './viewport';

const overlays = [
  ['none', 'No overlay'],
  ['exposure', 'False colour'],
  ['clipping', 'Clipping'],
  ['non_finite', 'Non-finite'],
] as const;

const modes = [
  ['wipe', 'Wipe'],
  ['flip', 'Flip'],
  ['difference', 'Difference'],
] as const;

const sides = [
  [true, 'A'],
  [false, 'B'],
] as const;

const gains = [1, 4, 16, 64].map((each) => [each, `× ${each}`] as const);
const ZOOMS = [0.5, 1, 2, 4, 16, 64];
const FIT = 0;

function Compare() {
  const look = pinnedLook.value;
  if (!look) {
    return (
      <button
        type="button"
        class="button"
        aria-label="Pin A"
        title="Keep this look, to compare against (P)"
        onClick={pin}
      >
        <Icon name="pin" />
        <span class="desktop-only">Pin A</span>
      </button>
    );
  }
  return (
    <>
      <IconButton icon="pin" label="Unpin A" shortcut="P" pressed onClick={unpin} />
      <div class="comparison">
        <Segmented label="Comparison" options={modes} {...bind(mode)} />
        {mode.value === 'flip' && <Segmented label="Side" options={sides} {...bind(flipped)} />}
        {mode.value === 'difference' && <Select label="Gain" options={gains} {...bind(gain)} />}
        <button type="button" class="button" disabled={locked.value} onClick={() => setValues(look)}>
          Restore A
        </button>
      </div>
    </>
  );
}

function Camera() {
  const names = source.value?.cameras ?? [];
  const current = camera.value?.name ?? '';
  if (!movable.value) return null;
  return (
    <>
      {names.length > 0 && (
        <Select
          captioned
          label="Camera"
          options={[
            ...names.map((name) => [name, name] as const),
            ...(current ? [] : [['', 'moved'] as const]),
          ]}
          value={current}
          onChange={chooseCamera}
        />
      )}
      <IconButton
        icon="camera"
        label="Camera tool: the wheel dollies"
        shortcut="O"
        pressed={dollying.value}
        onClick={() => {
          cameraTool.value = !cameraTool.value;
        }}
      />
    </>
  );
}

function Zoom() {
  const levels = [...new Set(fitted.value ? ZOOMS : [...ZOOMS, zoom.value])].sort((a, b) => a - b);
  return (
    <Select
      label="Zoom"
      options={[[FIT, 'Fit'], ...levels.map((level) => [level, `${significant(100 * level, 3)}%`] as const)]}
      value={fitted.value ? FIT : zoom.value}
      onChange={(level) => (level === FIT ? fit() : zoomTo(level))}
    />
  );
}

export function ViewBar() {
  const names = targets.value?.targets.map(({ name }) => name) ?? ['final'];
  return (
    <div class="bar view-bar">
      <Select
        captioned
        label="Target"
        options={names.map((name) => [name, name])}
        {...bind(chosenTarget)}
        value={target.value}
      />
      <Select label="Overlay" options={overlays} {...bind(overlay)} />
      <span class="spacer" />
      <Compare />
      <span class="spacer" />
      <Camera />
      <Zoom />
    </div>
  );
}
