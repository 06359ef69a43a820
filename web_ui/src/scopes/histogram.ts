/** The histogram, and the tone curve over the light that it maps. */
import type { Results, Stats } from '../rpc/types';
import type { Size } from '../widgets/useSize';
import {
  areaIn,
  channelInks,
  ink,
  levelTicks,
  ruleColumns,
  ruleLevels,
  silhouette,
  stopTicks,
  trace,
} from './graticule';

/** In log2. The axis holds still unless the light lies beyond it. */
const USUAL_RANGE = { min: -12, max: 8 };

/** The bins between two values on the histogram's axis. */
function binsBetween({ histogram_axis: axis }: Stats, counts: number[], min: number, max: number): number[] {
  const bin = (value: number) => Math.round(((value - axis.min) / (axis.max - axis.min)) * counts.length);
  return counts.slice(Math.max(bin(min), 0), bin(max));
}

/** Square roots keep small counts in sight, and clipped pixels at the ends do not flatten the rest. */
function heights(channels: number[][]): number[][] {
  const peak = Math.max(1, ...channels.flatMap((counts) => counts.slice(1, -1)));
  return channels.map((counts) => counts.map((count) => Math.min(Math.sqrt(count / peak), 1)));
}

function rangeOf({ histogram_axis: axis, luma }: Stats): { min: number; max: number } {
  if (!axis.in_stops) return axis;
  return {
    min: (luma.median ?? 0) < 2 ** (USUAL_RANGE.min + 2) ? axis.min : USUAL_RANGE.min,
    max: (luma.max ?? 0) > 2 ** USUAL_RANGE.max ? axis.max : USUAL_RANGE.max,
  };
}

export function paintHistogram(context: CanvasRenderingContext2D, size: Size, stats: Stats): void {
  const area = areaIn(size, { below: true });
  const { min, max } = rangeOf(stats);
  ruleColumns(context, area, stats.histogram_axis.in_stops ? stopTicks(min, max, area.width) : levelTicks);

  const channels = heights((stats.histogram_rgb ?? []).map((counts) => binsBetween(stats, counts, min, max)));
  context.globalCompositeOperation = 'screen';
  channelInks.forEach((color, channel) => {
    const line = trace(area, channels[channel] ?? []);
    context.fillStyle = `${color}48`;
    context.strokeStyle = `${color}d0`;
    context.fill(silhouette(area, line));
    context.stroke(line);
  });
}

export function paintToneCurve(
  context: CanvasRenderingContext2D,
  size: Size,
  curve: Results['grade.curve'],
  hdr: Stats,
): void {
  const area = areaIn(size, { left: true, below: true });
  const { min_stops: min, max_stops: max } = curve;
  ruleLevels(context, area);
  ruleColumns(context, area, stopTicks(min, max, area.width));

  const [light = []] = heights([binsBetween(hdr, hdr.histogram, min, max)]);
  context.fillStyle = '#ffffff1a';
  context.fill(silhouette(area, trace(area, light)));

  // Where the three agree, they add up to white.
  context.globalCompositeOperation = 'screen';
  context.lineWidth = 1.5;
  [curve.red, curve.green, curve.blue].forEach((values, channel) => {
    context.strokeStyle = channelInks[channel] ?? ink.label;
    context.stroke(trace(area, values));
  });
}
