/** Measurements that follow the live picture, and cost nothing while it rests. */
import { computed, effect } from '@preact/signals';
import { coalesce, sleep } from '../rpc/coalesce';
import { picture } from './stream';

/** Measuring takes time on the render thread and the link, so it waits this many times as long as it worked. */
const WAIT_RATIO = 4;

const resting = () => picture.peek()?.format === 'png';

/** Changes with each new picture. A lossless one only repeats the one before it. */
const moment = computed(
  () => picture.value && `${picture.value.stream}/${picture.value.sequence - Number(resting())}`,
);

/**
 * Runs `measure` after each new picture, and whenever a signal that `wanted` reads changes, as long as `wanted`
 * gives something. A failure leaves the last reading in place.
 */
export function followPicture<T>(
  wanted: () => T | null,
  measure: (subject: T) => Promise<void>,
  shortestWaitMs: number,
): void {
  let subject: T | null = null;
  const refresh = coalesce(async () => {
    if (!subject) return;
    const start = performance.now();
    await measure(subject).catch(() => {});
    const due = start + (WAIT_RATIO + 1) * (performance.now() - start);
    do await sleep(shortestWaitMs);
    while (performance.now() < due && !resting());
  });
  effect(() => {
    subject = wanted();
    if (moment.value && subject) refresh();
  });
}
