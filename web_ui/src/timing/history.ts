/** The daemon's timing reports, and what the chart keeps of them. */
import { effect, signal } from '@preact/signals';
import { call, notify, on } from '../rpc/client';
import { online } from '../rpc/link';
import type { Results } from '../rpc/types';
import { pageVisible } from '../state/daemon';
import { panel } from '../state/layout';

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

/** Passes keep their order, so a step back in it starts the next frame. */
function framesOf({ traceEvents }: Results['timing.trace'], { passes }: Report): Sample[] {
  const frames: Sample[] = [];
  let last = Infinity;
  for (const { name, dur } of traceEvents) {
    const place = passes.findIndex((pass) => pass.name === name);
    if (place < 0) continue;
    if (place <= last) frames.push(new Map());
    frames.at(-1)?.set(name, dur / 1000);
    last = place;
  }
  return frames;
}

async function readThePast(): Promise<void> {
  const [report, trace] = await Promise.all([call('timing.get'), call('timing.trace')]);
  latest.value = report;
  history.value = framesOf(trace, report).slice(-MOST_SAMPLES);
}

on('event.timing', (report) => {
  latest.value = report;
  history.value = [...history.value, lastFrame(report)].slice(-MOST_SAMPLES);
});

// Reports come ten times a second, so they are asked for only while they can be seen.
effect(() => {
  if (!online.value || !pageVisible.value || panel.value !== 'timing') return;
  notify('events.subscribe', { topics: ['timing'] });
  readThePast().catch(() => {});
  return () => notify('events.unsubscribe', { topics: ['timing'] });
});
