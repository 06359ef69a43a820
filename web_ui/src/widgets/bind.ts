import type { Signal } from '@preact/signals';

/** The props that tie a widget to a signal. */
export function bind<T>(signal: Signal<T>): { value: T; onChange: (value: T) => void } {
  return {
    value: signal.value,
    onChange: (value) => {
      signal.value = value;
    },
  };
}
