/** The daemon's timing reports, and what the chart keeps of them. */
import { signal } from '@preact/signals';
import { call, on } from '../rpc/client';
import { whenOnline } from '../rpc/link';
import type { Results } from '../rpc/types';

export type Report = Results['timing.get'];
/** Milliseconds by pass. */
type Sample = Map<string, number>;

const MOST_SAMPLES = 150;

export const latest = signal<Report | null>(null);
/** Oldest first. */
export const history = signal<Sample[]>([]);

/** A change reruns only the end of the stack; the passes before that still report an older frame's times. */
function lastFrame({ passes, frame_ms }: Report): Sample {
  const sample: Sample = new Map();
  let unexplained = frame_ms.last;
  for (const { name, gpu_ms } of passes.toReversed()) {
    sample.set(name, Math.min(gpu_ms.last, unexplained));
    unexplained = Math.max(unexplained - gpu_ms.last, 0);
  }
  return sample;
}

function add(report: Report): void {
  latest.value = report;
  if (report.passes.length === 0) return;
  const sample = lastFrame(report);
  // An area needs two points.
  history.value = [...(history.value.length ? history.value : [sample]), sample].slice(-MOST_SAMPLES);
}

on('event.timing', add);
whenOnline(() => call('timing.get').then(add, () => {}));
