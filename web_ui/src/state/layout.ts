import { signal } from '@preact/signals';

export type Panel = 'controls' | 'scopes' | 'timing' | 'activity';

/** A phone shows this panel alone. A desktop always shows the controls, so there 'controls' folds the rest. */
export const panel = signal<Panel>(matchMedia('(max-width: 760px)').matches ? 'controls' : 'scopes');

export const showingShortcuts = signal(false);
