import type { Overlay } from '../rpc/types';
import { targets } from '../state/daemon';
import { Swatch } from '../widgets/Swatch';
import { overlay, target } from './stream';

/** The colours of post/shaders/overlay.glsl. */
const legends: Record<Overlay, [label: string, color: string][]> = {
  none: [],
  exposure: [
    ['−6', '#29003d'],
    ['−5', '#590d99'],
    ['−4', '#1a26cc'],
    ['−3', '#1a73e6'],
    ['−2', '#1aa6b3'],
    ['−1', '#525252'],
    ['0', '#33bf40'],
    ['+1', '#adadad'],
    ['+2', '#f2b3b3'],
    ['+3', '#ffe633'],
    ['+4', '#ff8c1a'],
    ['+5', '#f21a1a'],
    ['+6', '#ffffff'],
  ],
  clipping: [
    ['Black', '#004dff'],
    ['Clipped', '#ff0000'],
  ],
  non_finite: [['NaN or infinite', '#ff00ff']],
};

function TargetNote() {
  const shown = targets.value?.targets.find(({ name }) => name === target.value);
  if (!shown || shown.name === 'final') return null;
  return (
    <p class="chip legend">
      {shown.description} <span class="hint">{`${shown.width}×${shown.height}`}</span>
    </p>
  );
}

/** What the picture's colours mean. */
export function Legend() {
  if (overlay.value === 'none') return <TargetNote />;
  return (
    <div class="chip legend" data-overlay={overlay.value}>
      {legends[overlay.value].map(([label, color]) => (
        <span key={label}>
          <Swatch color={color} />
          {label}
        </span>
      ))}
      {overlay.value === 'exposure' && <p class="hint">stops from middle grey</p>}
    </div>
  );
}
