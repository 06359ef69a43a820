import { type Signal, signal } from '@preact/signals';

/** A signal that survives a reload of this tab. */
export function remembered<T>(name: string, initial: T): Signal<T> {
  const key = `tonewire.${name}`;
  const kept = signal<T>(JSON.parse(sessionStorage.getItem(key) ?? 'null') ?? initial);
  kept.subscribe((value) => sessionStorage.setItem(key, JSON.stringify(value)));
  return kept;
}
