import { ExportMenu } from '../files/ExportMenu';
import { PresetsMenu } from '../files/PresetsMenu';
import { SourceMenu } from '../files/SourceMenu';
import { link } from '../rpc/link';
import { info, locked, loop, readOnly } from '../state/daemon';
import { showingShortcuts } from '../state/layout';
import { redo, undo } from '../state/params';
import { IconButton } from '../widgets/IconButton';
import { SizeMenu } from './SizeMenu';

function Status() {
  const device = info.value?.device?.renderer;
  const words = {
    connecting: 'Connecting',
    online: readOnly.value ? 'Read-only' : 'Live',
    offline: 'Offline',
    unauthorized: 'No access',
  };
  return (
    <p class="status" role="status" data-link={link.value} title={device}>
      <span class="desktop-only">{words[link.value]}</span>
      {link.value === 'online' && <span class="hint wide-only">{device?.replace(/ \(.*|\/.*/, '')}</span>}
    </p>
  );
}

function History() {
  const stuck = (steps = 0) => locked.value || steps === 0;
  return (
    <>
      <IconButton
        icon="undo"
        label="Undo"
        shortcut="Ctrl+Z"
        disabled={stuck(loop.value?.undo_steps)}
        onClick={undo}
      />
      <IconButton
        icon="redo"
        label="Redo"
        shortcut="Ctrl+Shift+Z"
        disabled={stuck(loop.value?.redo_steps)}
        onClick={redo}
      />
    </>
  );
}

export function TopBar() {
  return (
    <header class="bar top">
      <h1 class="desktop-only">
        <img src="icon.svg" alt="" width={22} height={22} />
        Tonewire
      </h1>
      <SourceMenu />
      <SizeMenu />
      <span class="spacer" />
      <Status />
      <History />
      <PresetsMenu />
      <ExportMenu />
      <span class="desktop-only">
        <IconButton
          icon="help"
          label="Shortcuts"
          shortcut="?"
          onClick={() => {
            showingShortcuts.value = true;
          }}
        />
      </span>
    </header>
  );
}
