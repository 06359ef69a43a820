/** What the scopes show. The daemon measures the real frame; the preview's pixels play no part. */
import { signal } from '@preact/signals';
import { call } from '../rpc/client';
import type { Results, Stats } from '../rpc/types';
import { panel } from '../state/layout';
import { followPicture } from '../viewer/follow';
import { decode } from '../viewer/stream';
import { type Traces, tracesFrom } from './traces';

interface Measurement {
  display: Stats;
  hdr: Stats;
  curve: Results['grade.curve'];
  traces: Traces;
}

const SHORTEST_WAIT_MS = 50;

export const measurement = signal<Measurement | null>(null);

async function measure(): Promise<void> {
  const [display, hdr, curve] = await Promise.all([
    call('frame.stats', { settle: false, channels: true, scopes: true }),
    call('frame.stats', { settle: false, channels: true, target: 'hdr' }),
    call('grade.curve', { settle: false }),
  ]);
  const png = Uint8Array.from(atob(display.scopes ?? ''), (letter) => letter.charCodeAt(0));
  const traces = await tracesFrom(await decode(new Blob([png])));
  const before = measurement.value;
  measurement.value = { display, hdr, curve, traces };
  for (const trace of Object.values(before?.traces ?? {})) trace.close();
}

followPicture(() => panel.value === 'scopes', measure, SHORTEST_WAIT_MS);
