// Ways of timing work. Times are in milliseconds.
import { setTimeout as sleep } from 'node:timers/promises';

export const now = () => performance.now();

/** By nearest rank. */
export const percentile = (values, share) =>
  Float64Array.from(values).sort()[Math.ceil(share * values.length) - 1];
export const median = (values) => percentile(values, 0.5);

/** Times `work(i)` up to `count` times: fewer once `budget` is spent, but at least three. `prelude` comes
 * before each, untimed. */
export async function sample(count, budget, work, prelude) {
  const times = [];
  for (const deadline = now() + budget; times.length < count && (times.length < 3 || now() < deadline); ) {
    if (prelude) await prelude();
    const begun = now();
    await work(times.length);
    times.push(now() - begun);
  }
  return { p50_ms: median(times), p99_ms: percentile(times, 0.99) };
}

/** Requests a second, with 64 in flight. */
export async function pipelined(duration, work) {
  const begun = now();
  let count = 0;
  const lane = async () => {
    while (now() - begun < duration) await work(count++);
  };
  await Promise.all(Array.from({ length: 64 }, lane));
  return (1000 * count) / (now() - begun);
}

/** A prelude that makes work start anywhere within a frame. */
export const pauseUpTo = (longest) => () => sleep(Math.random() * longest);
