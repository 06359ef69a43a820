/** Who did what, since this page was opened. */
import { signal } from '@preact/signals';
import { on } from '../rpc/client';
import { self } from '../rpc/link';
import type { Results, Value } from '../rpc/types';
import { fileName } from '../widgets/format';
import { onLoopChange } from './daemon';

export interface Change {
  name: string;
  from: Value;
  to: Value;
}

export interface Entry {
  id: number;
  time: number;
  kind: 'own' | 'other' | 'warning';
  author: string;
  text: string;
  changes: Change[];
}

const MOST_ENTRIES = 200;
/** The same deed again within this time, as in a drag, joins the entry before it. */
const JOIN_MS = 1000;

/** Newest first. */
export const entries = signal<Entry[]>([]);
let lastId = 0;

const deed = ({ author, text, changes }: Entry) =>
  JSON.stringify([author, text, changes.map(({ name }) => name)]);

function add(what: Omit<Entry, 'id' | 'time'>): void {
  const entry = { ...what, id: ++lastId, time: Date.now() };
  const [newest, ...older] = entries.value;
  if (newest && entry.time - newest.time < JOIN_MS && deed(newest) === deed(entry)) {
    const changes = entry.changes.map((change, i) => ({
      ...change,
      from: newest.changes[i]?.from ?? change.from,
    }));
    entries.value = [{ ...entry, id: newest.id, changes }, ...older];
  } else {
    entries.value = [entry, ...entries.value].slice(0, MOST_ENTRIES);
  }
}

export function record(author: string, text: string, changes: Change[] = []): void {
  const own = author === self.value;
  add({ kind: own ? 'own' : 'other', author: own ? 'you' : author, text, changes });
}

type Status = Results['loop.status'];

function describeLoop(before: Status, now: Status): string | null {
  if (now.width !== before.width || now.height !== before.height)
    return `resized to ${now.width}×${now.height}`;
  if (now.paused !== before.paused) return now.paused ? 'paused' : 'resumed';
  return now.revision > before.revision && now.frame !== before.frame ? 'went to another frame' : null;
}

onLoopChange((before, now) => {
  const text = now.author !== 'tonewire' && describeLoop(before, now);
  if (text) record(now.author, text);
});
on('event.scene', ({ author, name }) => record(author, `loaded ${fileName(name)}`));
on('event.camera', ({ author }) => record(author, 'moved the camera'));
on('event.presets', ({ author, action, name }) => record(author, `${action}d the preset ${name}`));
on('event.activity', ({ author, method, error }) => {
  if (author !== self.value) record(author, error ? `${method} failed: ${error}` : `ran ${method}`);
});
on('event.log', ({ level, message }) => {
  if (level === 'warning' || level === 'error')
    add({ kind: 'warning', author: level, text: message, changes: [] });
});
