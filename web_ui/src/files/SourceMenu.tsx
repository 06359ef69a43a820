import { call } from '../rpc/client';
import { hosted, locked, scenes, source } from '../state/daemon';
import { during } from '../state/notices';
import { fileName } from '../widgets/format';
import { Menu, MenuField, MenuItem } from '../widgets/Menu';
import { chooseFile, openFile } from './upload';

function load(name: string): void {
  during(`Loading ${fileName(name)}…`, () => call('scene.load', { source: name }));
}

export function SourceMenu() {
  return (
    <Menu
      label="Source"
      value={fileName(source.value?.name || 'No source')}
      disabled={locked.value || hosted.value}
    >
      {scenes.value?.scenes.map(({ name, description }) => (
        <MenuItem key={name} label={name} hint={description} onClick={() => load(name)} />
      ))}
      <hr />
      <MenuItem label="Open a file…" hint="or drop it on the page" onClick={() => chooseFile(openFile)} />
      <MenuField label="Path on the daemon's machine" action={() => 'Load'} onSubmit={load} />
    </Menu>
  );
}
