/** How far the daemon's long work has come, whoever asked for it. */
import { signal } from '@preact/signals';
import { on } from '../rpc/client';
import type { Notifications } from '../rpc/types';

/** Not all work announces its end, so silence counts as one. */
const SILENCE_MS = 2000;

export const progress = signal<Notifications['event.progress'] | null>(null);
let timer: ReturnType<typeof setTimeout> | undefined;

function clear(): void {
  progress.value = null;
}

on('event.progress', (event) => {
  progress.value = event;
  clearTimeout(timer);
  timer = setTimeout(clear, SILENCE_MS);
});
on('event.activity', clear);
on('event.scene', clear);
