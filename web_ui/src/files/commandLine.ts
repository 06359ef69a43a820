/** The current state as a command for a POSIX shell. */
import { call } from '../rpc/client';
import type { Results } from '../rpc/types';
import { same } from '../state/params';
import { target } from '../viewer/stream';

type Source = Results['scene.list']['current'];

const quote = (word: string) => (/^[\w.,:=+@%/-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

function sourceWords(source: Source): string[] {
  if (!source || source.kind === 'host') return [];
  return [source.name.startsWith('-') ? `./${source.name}` : source.name];
}

async function cameraWords(source: Source): Promise<string[]> {
  if (!source?.has_camera) return [];
  const { revision, name, ...pose } = await call('camera.get');
  if (name === undefined) return ['--camera', JSON.stringify(pose)];
  return name === source.cameras[0] ? [] : ['--camera', JSON.stringify({ name })];
}

export async function commandLine(command: 'capture' | 'serve'): Promise<string> {
  const [{ current }, { width, height, frame }, { params }, { passes }] = await Promise.all([
    call('scene.list'),
    call('loop.status'),
    call('params.list'),
    call('system.info'),
  ]);
  const words = ['tonewire', command, ...sourceWords(current), '--size', `${width}x${height}`];
  for (const path of passes) words.push('--pass', path);
  for (const row of params)
    if (!same(row.value, row.default)) words.push('--set', `${row.name}=${row.value}`);
  if (command === 'capture') {
    if (target.value !== 'final') words.push('--target', target.value);
    words.push(...(await cameraWords(current)), '--frame', String(frame), '-o', 'shot.png');
  }
  return words.map(quote).join(' ');
}
