/** The current state as a command for a POSIX shell. */
import { camera, loop, source } from '../state/daemon';
import { params } from '../state/params';
import { frame } from '../viewer/clock';
import { target } from '../viewer/stream';

const quote = (word: string) => (/^[\w.,:=+@%/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

function sourceWords(): string[] {
  if (!source.value || source.value.kind === 'host') return [];
  const { name } = source.value;
  return [name.startsWith('-') ? `./${name}` : name];
}

function cameraWords(): string[] {
  if (!source.value?.has_camera || !camera.value) return [];
  const { revision, name, ...pose } = camera.value;
  if (name === undefined) return ['--camera', JSON.stringify(pose)];
  return name === source.value.cameras[0] ? [] : ['--camera', JSON.stringify({ name })];
}

export function commandLine(command: 'capture' | 'serve'): string {
  const words = ['tonewire', command, ...sourceWords()];
  if (loop.value) words.push('--size', `${loop.value.width}x${loop.value.height}`);
  for (const { row, changed, shown } of params.value.values()) {
    if (changed.value) words.push('--set', `${row.name}=${shown.value}`);
  }
  if (command === 'capture') {
    if (target.value !== 'final') words.push('--target', target.value);
    words.push(...cameraWords(), '--frame', String(frame.value), '-o', 'shot.png');
  }
  return words.map(quote).join(' ');
}
