import { call } from '../rpc/client';
import { online } from '../rpc/link';
import { source } from '../state/daemon';
import { during, tell } from '../state/notices';
import { valuesOf } from '../state/params';
import { target } from '../viewer/stream';
import { fileName } from '../widgets/format';
import { Menu, MenuItem } from '../widgets/Menu';
import { commandLine } from './commandLine';
import { download } from './save';

const stem = () => fileName(source.value?.name || 'tonewire').replace(/\.[^.]*$/, '');

function savePicture(name: string, format: 'png' | 'exr'): void {
  during(`Capturing ${name}…`, async () => {
    const { file, frame } = await call('frame.capture', { target: name, format, binary: true });
    download(`${stem()}-${name}-${frame}.${format}`, file);
  });
}

function saveGrade(input: 'linear' | 'srgb'): void {
  during('Baking the grade…', async () => {
    const { cube = '' } = await call('grade.export', { input });
    download(`${stem()}-${input}.cube`, cube);
  });
}

function savePreset(): void {
  download(`${stem()}-look.json`, `${JSON.stringify({ tonewire_preset: 1, params: valuesOf() }, null, 2)}\n`);
}

export function saveTrace(): void {
  during('Fetching the trace…', async () => {
    download(`${stem()}-trace.json`, JSON.stringify(await call('timing.trace')));
  });
}

function copyCommand(command: 'capture' | 'serve'): void {
  during('Copying…', async () => {
    // Safari lets only the click itself write, so the text is handed over as a promise.
    const text = commandLine(command).then((line) => new Blob([line], { type: 'text/plain' }));
    await navigator.clipboard.write([new ClipboardItem({ 'text/plain': text })]);
    tell('done', 'Copied the command line.');
  });
}

export function ExportMenu() {
  const shown = target.value;
  return (
    <Menu label="Export" icon="download" disabled={!online.value}>
      <MenuItem label="PNG" hint={shown} onClick={() => savePicture(shown, 'png')} />
      <MenuItem label="EXR" hint={shown} onClick={() => savePicture(shown, 'exr')} />
      {shown !== 'hdr' && (
        <MenuItem label="EXR before grading" hint="hdr" onClick={() => savePicture('hdr', 'exr')} />
      )}
      <hr />
      <MenuItem label="Grade for linear HDR" hint=".cube with shaper" onClick={() => saveGrade('linear')} />
      <MenuItem label="Grade for sRGB" hint=".cube" onClick={() => saveGrade('srgb')} />
      <MenuItem label="Preset file" hint=".json" onClick={savePreset} />
      <hr />
      <MenuItem label="Copy capture command" onClick={() => copyCommand('capture')} />
      <MenuItem label="Copy serve command" onClick={() => copyCommand('serve')} />
    </Menu>
  );
}
