import { signal } from '@preact/signals';
import type { ComponentChildren } from 'preact';
import { bind } from '../widgets/bind';
import { Segmented } from '../widgets/Choices';
import { Drawing, type Painter } from '../widgets/Drawing';
import { percent } from '../widgets/format';
import { paintHistogram, paintToneCurve } from './histogram';
import { measurement } from './measure';
import { paintVectorscope, paintWaveform } from './traces';

const histogramOf = signal<'display' | 'hdr'>('display');
const waveformMode = signal<'luma' | 'parade'>('parade');
const vectorGain = signal(1);

const histograms = [
  ['display', 'Display'],
  ['hdr', 'HDR'],
] as const;
const waveforms = [
  ['luma', 'Luma'],
  ['parade', 'Parade'],
] as const;
const gains = [1, 2].map((gain) => [gain, `${gain}×`] as const);

const painters = {
  Histogram: (context, size) =>
    measurement.value && paintHistogram(context, size, measurement.value[histogramOf.value]),
  Waveform: (context, size) =>
    measurement.value && paintWaveform(context, size, measurement.value.traces[waveformMode.value]),
  Vectorscope: (context, size) =>
    measurement.value &&
    paintVectorscope(context, size, measurement.value.traces.vectorscope, vectorGain.value),
  'Tone curve': (context, size) =>
    measurement.value && paintToneCurve(context, size, measurement.value.curve, measurement.value.hdr),
} satisfies Record<string, Painter>;

function Scope({ name, children }: { name: keyof typeof painters; children: ComponentChildren }) {
  return (
    <figure class="scope">
      <figcaption>
        <span class="name">{name}</span>
        {children}
      </figcaption>
      <div class="plot">
        <Drawing label={name} paint={painters[name]} />
      </div>
    </figure>
  );
}

export function Scopes() {
  return (
    <div class="scopes">
      <Scope name="Histogram">
        <Segmented label="Histogram of" options={histograms} {...bind(histogramOf)} />
      </Scope>
      <Scope name="Waveform">
        <Segmented label="Waveform of" options={waveforms} {...bind(waveformMode)} />
      </Scope>
      <Scope name="Vectorscope">
        <Segmented label="Vectorscope gain" options={gains} {...bind(vectorGain)} />
      </Scope>
      <Scope name="Tone curve">
        <span class="hint">stops</span>
      </Scope>
    </div>
  );
}

export function Readings() {
  if (!measurement.value) return null;
  const { luma, clipped_low, clipped_high, non_finite, exposure } = measurement.value.display;
  const stops = Math.log2(exposure);
  const rows = [
    ['Exposure', `${stops > 0 ? '+' : ''}${stops.toFixed(2)}`],
    ['Median', (luma.median ?? 0).toFixed(3)],
    ['Black', percent(clipped_low)],
    ['Clipped', percent(clipped_high)],
    ...(non_finite ? [['Non-finite', String(non_finite)]] : []),
  ];
  return (
    <dl class="readings">
      {rows.map(([name, text]) => (
        <div key={name} data-reading={name}>
          <dt>{name}</dt>
          <dd>{text}</dd>
        </div>
      ))}
    </dl>
  );
}
