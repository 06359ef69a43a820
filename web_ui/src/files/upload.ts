/** Files from this computer: dropped on the page or chosen, then sent to the daemon and put to use. */
import { call } from '../rpc/client';
import { post, route } from '../rpc/token';
import { info, locked } from '../state/daemon';
import { during } from '../state/notices';

/** Gives the path that the daemon keeps the file at. */
export async function upload(file: File): Promise<string> {
  const limit = info.value?.limits.upload_bytes ?? Infinity;
  if (file.size > limit)
    throw new Error(`${file.name} is over the limit of ${limit / 2 ** 20} MiB for an upload.`);
  const response = await post(route('upload', { name: file.name }), file, 'application/octet-stream');
  const { path, error }: { path: string; error?: { message: string } } = await response.json();
  if (error) throw new Error(error.message);
  return path;
}

const loadPreset = async (file: File) => call('presets.load', { name: await upload(file) });
const loadSource = async (file: File) => call('scene.load', { source: await upload(file) });
const loadLut = async (file: File) => call('params.set', { values: { 'lut.file': await upload(file) } });

const loaders = new Map<string, (file: File) => Promise<unknown>>([
  ...['glb', 'gltf', 'exr', 'hdr', 'png', 'jpg', 'jpeg'].map((type) => [type, loadSource] as const),
  ['json', loadPreset],
  ['cube', loadLut],
]);

const EXTENSIONS = [...loaders.keys()].map((type) => `.${type}`).join(', ');

/** A source is shown, a LUT applied, and a preset loaded. */
export function openFile(file: File): Promise<void> {
  return during(`Opening ${file.name}…`, async () => {
    const load = loaders.get(file.name.split('.').at(-1)?.toLowerCase() ?? '');
    if (locked.value) throw new Error('Files cannot be opened while the daemon is read-only or offline.');
    if (!load) throw new Error(`${file.name} cannot be opened. These can: ${EXTENSIONS}.`);
    await load(file);
  });
}

export function chooseFile(use: (file: File) => void): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept: EXTENSIONS });
  input.onchange = () => input.files?.[0] && use(input.files[0]);
  input.click();
}
