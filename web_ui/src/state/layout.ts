import { signal } from '@preact/signals';
import { remembered } from './remembered';

export type Panel = 'controls' | 'scopes' | 'timing' | 'activity';

/** As in phone.css. */
const small = matchMedia('(max-width: 900px), (max-height: 520px)');
const firstPanel = (): Panel => (small.matches ? 'controls' : 'scopes');

/** A phone shows this panel alone. A desktop always shows the controls, so there 'controls' folds the rest. */
export const panel = signal(firstPanel());
small.addEventListener('change', () => {
  panel.value = firstPanel();
});

/** As a share of the window's height. */
export const dockHeight = remembered('dock', 0.26);

export const showingShortcuts = signal(false);
