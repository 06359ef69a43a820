import { useEffect, useRef } from 'preact/hooks';
import uPlot from 'uplot';
import { ink } from '../scopes/graticule';
import { CANVAS_FONT } from '../widgets/Drawing';
import { significant } from '../widgets/format';
import { useSize } from '../widgets/useSize';

export interface Layer {
  color: string;
  values: number[];
}

/** Running sums, top layer first, so that each area is painted over the one above it. A step needs its end. */
function stack(layers: Layer[], length: number): uPlot.AlignedData {
  let sums = new Array<number>(length + 1).fill(0);
  const tops = layers.map(({ values }) => {
    sums = sums.map((sum, i) => sum + (values[i] ?? values.at(-1) ?? 0));
    return sums;
  });
  return [sums.map((_, i) => i), ...tops.reverse()];
}

/** Fits all but the highest tenth, so that one shader compile does not flatten the rest. */
function ceiling({ data }: uPlot): number {
  const totals = Float64Array.from(data[1] ?? [], Number).sort();
  return 1.3 * (totals[Math.floor(0.9 * (totals.length - 1))] || 1);
}

const steps = uPlot.paths.stepped?.({ align: 1 });

function options(colors: string[]): uPlot.Options {
  return {
    width: 0,
    height: 0,
    padding: [12, 10, 10, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: { x: { time: false }, y: { range: (chart) => [0, ceiling(chart)] } },
    axes: [
      { show: false },
      {
        size: 56,
        font: CANVAS_FONT,
        stroke: ink.label,
        grid: { stroke: ink.rule, width: 1 },
        ticks: { show: false },
        values: (_chart, ticks) => ticks.map((ms) => `${significant(ms)} ms`),
      },
    ],
    series: [
      {},
      ...colors.map((fill) => ({ fill, width: 0, paths: steps, points: { show: false } })).reverse(),
    ],
  };
}

/** Milliseconds over time, with the first layer at the bottom. */
export function StackedChart({ layers, length }: { layers: Layer[]; length: number }) {
  const host = useRef<HTMLDivElement>(null);
  const chart = useRef<uPlot | null>(null);
  const size = useSize(host);
  const colors = layers.map((layer) => layer.color).join(' ');

  useEffect(() => {
    if (!host.current || !colors) return;
    const made = new uPlot(options(colors.split(' ')), undefined, host.current);
    chart.current = made;
    return () => {
      made.destroy();
      chart.current = null;
    };
  }, [colors]);
  useEffect(() => chart.current?.setSize(size), [colors, size]);
  useEffect(() => chart.current?.setData(stack(layers, length)), [layers, length]);

  return <div ref={host} class="plot" role="img" aria-label="Time of each pass, stacked" />;
}
