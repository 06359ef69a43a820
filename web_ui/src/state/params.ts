/** The parameters: the daemon's values, and this page's changes on their way there. */
import { batch, computed, signal } from '@preact/signals';
import { call, messageOf, on } from '../rpc/client';
import { coalesce } from '../rpc/coalesce';
import { whenOnline } from '../rpc/link';
import type { ParamRow, Value, Values } from '../rpc/types';
import { record } from './activity';
import { report } from './notices';

export const same = (a: Value | undefined, b: Value | undefined): boolean => String(a) === String(b);

let gesture = 0;

/** Changes to a parameter from now until the next gesture are one undo step. */
export function beginGesture(): void {
  gesture++;
}

export class Param {
  readonly row: ParamRow;
  /** As the daemon has it. */
  readonly committed;
  /** Why the daemon did not take the last change. */
  readonly refusal = signal<string | null>(null);
  readonly #draft = signal<{ value: Value; gesture: number } | null>(null);

  /** As the control shows it: a hand on a slider never waits for the network. */
  readonly shown = computed((): Value => this.#draft.value?.value ?? this.committed.value);
  readonly changed = computed((): boolean => !same(this.shown.value, this.row.default));

  constructor(row: ParamRow) {
    this.row = row;
    this.committed = signal(row.value);
  }

  /** The event that confirms a change comes before its answer, so the draft can go with the answer. */
  readonly #send = coalesce(async () => {
    const draft = this.#draft.value;
    if (!draft) return;
    const request = call('params.set', { values: { [this.row.name]: draft.value }, gesture: draft.gesture });
    this.refusal.value = await request.then(() => null, messageOf);
    if (this.#draft.value === draft) this.#draft.value = null;
  });

  /** Carries on the current gesture. */
  drag(value: Value): void {
    this.#draft.value = { value, gesture };
    this.#send();
  }

  /** An undo step of its own. */
  set(value: Value): void {
    beginGesture();
    this.drag(value);
  }
}

export const params = signal(new Map<string, Param>());

/** The committed values of some parameters; by default, the whole look. */
export function valuesOf(chosen: Iterable<Param> = params.value.values()): Values {
  return Object.fromEntries([...chosen].map((param) => [param.row.name, param.committed.value]));
}

/** Leaves out parameters that have gone since the values were noted, as those of an edited pass may. */
export function stillKnown(values: Values): Values {
  return Object.fromEntries(Object.entries(values).filter(([name]) => params.value.has(name)));
}

export const setValues = (values: Values) => call('params.set', { values: stillKnown(values) }).catch(report);
export const undo = () => call('params.undo').catch(report);
export const redo = () => call('params.redo').catch(report);

/** Changes that were heard while the list was on its way, and may be newer than it. */
let heardMeanwhile: { revision: number; values: Values }[] | null = null;

function commit(values: Values): void {
  batch(() => {
    for (const [name, value] of Object.entries(values)) {
      const param = params.value.get(name);
      if (!param) continue;
      param.committed.value = value;
      param.refusal.value = null;
    }
  });
}

const readList = coalesce(async () => {
  heardMeanwhile = [];
  const list = await call('params.list').catch(() => null);
  if (list) {
    params.value = new Map(list.params.map((row) => [row.name, new Param(row)]));
    for (const { revision, values } of heardMeanwhile) if (revision > list.revision) commit(values);
  }
  heardMeanwhile = null;
});

whenOnline(readList);
on('event.schema', readList);
on('event.params', (event) => {
  const changes = Object.entries(event.values).flatMap(([name, to]) => {
    const from = params.value.get(name)?.committed.value;
    return from === undefined ? [] : [{ name, from, to }];
  });
  heardMeanwhile?.push(event);
  commit(event.values);
  const verb = { set: '', undo: 'undid', redo: 'redid', reload: 'reloaded' }[event.action];
  if (changes.length) record(event.author, verb, changes);
});
