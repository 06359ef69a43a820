import { useState } from 'preact/hooks';
import { call } from '../rpc/client';
import { locked, presets } from '../state/daemon';
import { report, tell } from '../state/notices';
import { IconButton } from '../widgets/IconButton';
import { Menu, MenuField, MenuItem } from '../widgets/Menu';

/** Deleting cannot be undone, so it takes a second click. */
function Preset({ name, builtin }: { name: string; builtin: boolean }) {
  const [asking, setAsking] = useState(false);
  const load = () => call('presets.load', { name }).catch(report);
  const remove = () => call('presets.delete', { name }).catch(report);
  return (
    <div class="menu-row">
      <MenuItem label={name} hint={builtin ? 'built in' : ''} onClick={load} />
      {asking && (
        <button type="button" class="button danger" onClick={remove}>
          Delete
        </button>
      )}
      {!builtin && (
        <IconButton
          icon="close"
          label={`${asking ? 'Keep' : 'Delete'} ${name}`}
          onClick={() => setAsking(!asking)}
        />
      )}
    </div>
  );
}

const isSaved = (name: string) => presets.value?.presets.some((each) => each.name === name && !each.builtin);

function save(name: string): void {
  call('presets.save', { name, overwrite: isSaved(name) }).then(
    () => tell('done', `Saved the preset ${name}.`),
    report,
  );
}

export function PresetsMenu() {
  return (
    <Menu label="Presets" icon="presets" disabled={locked.value}>
      {presets.value?.presets.map((preset) => (
        <Preset key={preset.name} {...preset} />
      ))}
      <hr />
      <MenuField
        label="Name this look"
        action={(name) => (isSaved(name) ? 'Replace' : 'Save')}
        onSubmit={save}
      />
    </Menu>
  );
}
