/** Measurements that follow the live picture, and cost nothing while it rests. */
import { effect } from '@preact/signals';
import { coalesce, sleep } from '../rpc/coalesce';
import { picture } from './stream';

/** Measuring takes the render thread's time, so it rests this many times as long as it worked. */
const REST_RATIO = 3;
const LONGEST_REST_MS = 1000;

/**
 * Runs `measure` after each new picture, and whenever a signal that `wanted` reads changes, as long as `wanted`
 * gives something. A failure leaves the last reading in place. Returns the function that stops it.
 */
export function followPicture<T>(
  wanted: () => T | null,
  measure: (subject: T) => Promise<void>,
  shortestRestMs: number,
): () => void {
  let subject: T | null = null;
  const refresh = coalesce(async () => {
    if (!subject) return;
    const start = performance.now();
    await measure(subject).catch(() => {});
    await sleep(
      Math.max(Math.min(REST_RATIO * (performance.now() - start), LONGEST_REST_MS), shortestRestMs),
    );
  });
  return effect(() => {
    subject = wanted();
    if (picture.value && subject) refresh();
    return () => {
      subject = null;
    };
  });
}
