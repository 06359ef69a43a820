/** The keyboard. One table drives both the keys and their help. */
import { locked, targets } from '../state/daemon';
import { showingShortcuts } from '../state/layout';
import { redo, undo } from '../state/params';
import { cameraTool } from '../viewer/camera';
import { stepBack, stepForward, togglePause } from '../viewer/clock';
import { flip, pin, pinnedLook, unpin } from '../viewer/compare';
import { held } from '../viewer/probe';
import { chosenTarget, target } from '../viewer/stream';
import { fit, zoomStep, zoomTo } from '../viewer/viewport';

interface Shortcut {
  keys: string[];
  help: string;
  /** Absent where a focused element handles the key. */
  run?: () => unknown;
}

const unlessLocked = (action: () => unknown) => () => locked.value || action();

function cycleTarget(direction: number): void {
  const names = targets.value?.targets.map(({ name }) => name) ?? [];
  chosenTarget.value = names.at((names.indexOf(target.value) + direction) % names.length) ?? 'final';
}

export const shortcuts: Shortcut[] = [
  { keys: ['Ctrl+Z'], help: 'Undo', run: unlessLocked(undo) },
  { keys: ['Ctrl+Shift+Z', 'Ctrl+Y'], help: 'Redo', run: unlessLocked(redo) },
  { keys: ['/'], help: 'Search parameters', run: () => document.getElementById('search')?.focus() },
  { keys: ['Space'], help: 'Play or pause', run: unlessLocked(togglePause) },
  { keys: [','], help: 'Previous frame', run: unlessLocked(stepBack) },
  { keys: ['.'], help: 'Next frame', run: unlessLocked(stepForward) },
  { keys: ['F'], help: 'Fit the picture', run: fit },
  { keys: ['1'], help: 'Zoom to 100%', run: () => zoomTo(1) },
  { keys: ['+', '='], help: 'Zoom in', run: () => zoomStep(1) },
  { keys: ['-'], help: 'Zoom out', run: () => zoomStep(-1) },
  { keys: [']'], help: 'Next target', run: () => cycleTarget(1) },
  { keys: ['['], help: 'Previous target', run: () => cycleTarget(-1) },
  { keys: ['P'], help: 'Pin or unpin A', run: () => (pinnedLook.value ? unpin() : pin()) },
  { keys: ['\\'], help: 'Flip between A and B', run: flip },
  { keys: ['O'], help: 'Camera tool: the wheel dollies', run: () => (cameraTool.value = !cameraTool.value) },
  { keys: ['Enter'], help: 'In the viewer: hold a pixel' },
  { keys: ['Arrows'], help: 'In the viewer: pan, orbit, or move the pixel' },
  { keys: ['Escape'], help: 'Let go of the pixel', run: () => (held.value = null) },
  { keys: ['Shift+drag'], help: 'In the viewer: slide the camera' },
  { keys: ['Double click'], help: 'In the viewer: look closer, or fit' },
  { keys: ['?'], help: 'These shortcuts', run: () => (showingShortcuts.value = true) },
];

function nameOf({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const name = key === ' ' ? 'Space' : key.length === 1 ? key.toUpperCase() : key;
  // AltGr, which many layouts need for brackets, comes as Ctrl+Alt.
  return (ctrlKey && !altKey) || metaKey ? `Ctrl+${shiftKey ? 'Shift+' : ''}${name}` : name;
}

/** Whether the focused element has its own use for the key. A number is undone by the daemon, not as text. */
function belongsTo(element: Element, name: string): boolean {
  if (element.matches('input[type=number], select')) return !name.startsWith('Ctrl+');
  if (element.matches('input:not([type=range], [type=checkbox]), dialog *')) return true;
  return name === 'Space' && element.matches('button, [type=checkbox]');
}

export function listenToKeys(): void {
  addEventListener('keydown', (event) => {
    const name = nameOf(event);
    const run = shortcuts.find(({ keys }) => keys.includes(name))?.run;
    if (!run || (event.target instanceof Element && belongsTo(event.target, name))) return;
    event.preventDefault();
    run();
  });
}
