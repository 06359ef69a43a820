import { computed } from '@preact/signals';
import { saveTrace } from '../files/ExportMenu';
import { online } from '../rpc/link';
import { hosted, loop, source } from '../state/daemon';
import { milliseconds } from '../widgets/format';
import { Icon } from '../widgets/Icon';
import { Swatch } from '../widgets/Swatch';
import { history, latest, type Report } from './history';
import { StackedChart } from './StackedChart';

const COLUMNS = ['last', 'mean', 'p50', 'p95', 'max'] as const;
const COLORS = [
  '#5b8fd6',
  '#58b3ad',
  '#7dbb6a',
  '#d6c25e',
  '#e39a54',
  '#db6f68',
  '#c678b4',
  '#8f7fd6',
  '#9a9a9a',
  '#a9c8f0',
  '#3f8a6e',
  '#a8743f',
  '#f0b8c8',
];

const colorOf = (index: number) => COLORS[index % COLORS.length] ?? '';

/** The passes of the newest report, each with its past. */
const layers = computed(() =>
  (latest.value?.passes ?? []).map(({ name }, index) => ({
    color: colorOf(index),
    values: history.value.map((sample) => sample.get(name) ?? 0),
  })),
);

function Cells({ times }: { times: Report['frame_ms'] }) {
  return COLUMNS.map((column) => <td key={column}>{milliseconds(times[column])}</td>);
}

function Passes({ passes, frame_ms }: Report) {
  return (
    <table aria-label="Passes">
      <thead>
        <tr>
          {['ms', ...COLUMNS].map((column) => (
            <th key={column} scope="col">
              {column}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {passes.map(({ name, gpu_ms }, index) => (
          <tr key={name}>
            <th scope="row">
              <Swatch color={colorOf(index)} />
              {name}
            </th>
            <Cells times={gpu_ms} />
          </tr>
        ))}
      </tbody>
      <tfoot>
        <tr>
          <th scope="row">Frame</th>
          <Cells times={frame_ms} />
        </tr>
      </tfoot>
    </table>
  );
}

export function Timing() {
  return (
    <div class="timing">
      <StackedChart layers={layers.value} length={history.value.length} />
      <div class="passes">{latest.value && <Passes {...latest.value} />}</div>
    </div>
  );
}

export function TimingTools() {
  const resting = !hosted.value && loop.value?.converged && (loop.value.paused || !source.value?.animated);
  return (
    <div class="readings">
      <span class="hint">
        {resting ? 'At rest' : `${(latest.value?.fps ?? 0).toFixed(1)} frames a second`}
      </span>
      <button
        type="button"
        class="button"
        title="Opens in Perfetto"
        disabled={!online.value}
        onClick={saveTrace}
      >
        <Icon name="download" />
        Trace
      </button>
    </div>
  );
}
