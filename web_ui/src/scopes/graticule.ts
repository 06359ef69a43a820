/** What the scopes share: a plotting area with ruled, labelled axes. */
import type { Size } from '../widgets/useSize';

export const ink = { panel: '#0e0e0e', rule: '#ffffff1c', label: '#8c8c8c' };
export const channelInks = ['#f4695f', '#62d47c', '#6a9cff'] as const;

export interface Area extends Size {
  x: number;
  y: number;
}

/** A share of the axis, and its label. */
export type Tick = readonly [share: number, label: string];

/** Leaves room for labels on the sides that have them. */
export function areaIn({ width, height }: Size, labels: { left?: boolean; below?: boolean }): Area {
  const x = labels.left ? 29 : 14;
  const y = 5;
  return {
    x,
    y,
    width: Math.max(width - x - 14, 1),
    height: Math.max(height - y - (labels.below ? 20 : 10), 1),
  };
}

export const levelTicks: Tick[] = [0, 25, 50, 75, 100].map((level) => [level / 100, String(level)]);

export const MIDDLE_GREY = Math.log2(0.18);

/** Every few stops from middle grey, on an axis that runs between two values of log2. */
export function stopTicks(min: number, max: number, width: number): Tick[] {
  const every = 2 ** Math.max(Math.ceil(Math.log2(((max - min) * 26) / width)), 0);
  const ticks: Tick[] = [];
  for (let stop = Math.ceil((min - MIDDLE_GREY) / every) * every; stop + MIDDLE_GREY <= max; stop += every) {
    ticks.push([
      (stop + MIDDLE_GREY - min) / (max - min),
      stop > 0 ? `+${stop}` : String(stop).replace('-', '−'),
    ]);
  }
  return ticks;
}

export function ruleLevels(context: CanvasRenderingContext2D, area: Area, ticks = levelTicks): void {
  context.textAlign = 'right';
  context.textBaseline = 'middle';
  for (const [share, label] of ticks) {
    const y = Math.round(area.y + (1 - share) * area.height);
    context.fillStyle = ink.rule;
    context.fillRect(area.x, y, area.width, 1);
    context.fillStyle = ink.label;
    context.fillText(label, area.x - 5, y);
  }
}

export function ruleColumns(context: CanvasRenderingContext2D, area: Area, ticks: Tick[]): void {
  context.textAlign = 'center';
  context.textBaseline = 'top';
  for (const [share, label] of ticks) {
    const x = Math.round(area.x + share * area.width);
    context.fillStyle = ink.rule;
    context.fillRect(x, area.y, 1, area.height);
    context.fillStyle = ink.label;
    context.fillText(label, x, area.y + area.height + 5);
  }
}

/** A line through heights in 0..1, spread evenly across the area. */
export function trace(area: Area, heights: readonly number[]): Path2D {
  const path = new Path2D();
  heights.forEach((height, i) => {
    path.lineTo(area.x + (area.width * i) / (heights.length - 1), area.y + area.height * (1 - height));
  });
  return path;
}

/** The same line, closed along the area's floor. */
export function silhouette(area: Area, line: Path2D): Path2D {
  const path = new Path2D(line);
  path.lineTo(area.x + area.width, area.y + area.height);
  path.lineTo(area.x, area.y + area.height);
  return path;
}
