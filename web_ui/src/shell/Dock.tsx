import { Readings, Scopes } from '../scopes/Scopes';
import { dockHeight, type Panel, panel } from '../state/layout';
import { Timing, TimingTools } from '../timing/Timing';
import { onDrag } from '../widgets/drag';
import { title } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';
import { clamp } from '../widgets/numbers';

function show(chosen: Panel): void {
  panel.value = chosen;
}

const resize = onDrag(() => {
  const start = dockHeight.value;
  return (_dx, dy) => {
    dockHeight.value = clamp(start - dy / innerHeight, 0.15, 0.65);
  };
});

function Tab({ name, phoneOnly }: { name: Panel; phoneOnly?: boolean }) {
  return (
    <button
      type="button"
      class={phoneOnly ? 'tab phone-only' : 'tab'}
      aria-pressed={panel.value === name}
      onClick={() => show(name)}
    >
      {title(name)}
    </button>
  );
}

export function Dock() {
  const folded = panel.value === 'controls';
  return (
    <section class="dock" aria-label="Measurements">
      {!folded && <div class="splitter desktop-only" title="Drag to resize" onPointerDown={resize} />}
      <header class="tabs">
        <Tab name="controls" phoneOnly />
        <Tab name="scopes" />
        <Tab name="timing" />
        <Tab name="activity" phoneOnly />
        <span class="spacer desktop-only" />
        {panel.value === 'scopes' && <Readings />}
        {panel.value === 'timing' && <TimingTools />}
        <span class="folder desktop-only">
          <IconButton
            icon="chevron"
            label={folded ? 'Show the panels' : 'Hide the panels'}
            onClick={() => show(folded ? 'scopes' : 'controls')}
          />
        </span>
      </header>
      {panel.value === 'scopes' && <Scopes />}
      {panel.value === 'timing' && <Timing />}
    </section>
  );
}
