import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { call } from '../rpc/client';
import { locked } from '../state/daemon';
import { report } from '../state/notices';
import { title } from '../widgets/format';
import { Icon } from '../widgets/Icon';
import { IconButton } from '../widgets/IconButton';
import { Switch } from '../widgets/Switch';
import { bypassOf, type Group, groups, matches } from './groups';
import { Help } from './Help';
import { Row } from './Row';

const query = signal('');
const changedOnly = signal(false);

const TITLES: Record<string, string> = {
  tonemap: 'Tone map',
  ao: 'Ambient occlusion',
  gi: 'Bounce light',
};

const found = ({ params }: Group) =>
  params.filter((param) => matches(param, query.value) && (!changedOnly.value || param.changed.value));

/** Folding and searching hide rows, and never remove them. */
function Section({ group }: { group: Group }) {
  const [unfolded, setUnfolded] = useState(group.name === 'exposure');
  const open = unfolded || query.value !== '' || changedOnly.value;
  const shown = found(group);
  const bypass = bypassOf(group);
  const heading = TITLES[group.name] ?? title(group.name);
  const changed = group.params.filter((param) => param.changed.value).map(({ row }) => row.name);
  const reset = () => call('params.reset', { names: changed }).catch(report);
  return (
    <section
      class={bypass?.bypassed ? 'group bypassed' : 'group'}
      data-group={group.name}
      hidden={!shown.length}
    >
      <header>
        <h2>
          <button type="button" class="fold" aria-expanded={open} onClick={() => setUnfolded(!open)}>
            <Icon name="chevron" />
            <span class="truncate">{heading}</span>
            {changed.length > 0 && <i class="mark" />}
          </button>
        </h2>
        {changed.length > 0 && open && !locked.value && (
          <IconButton icon="reset" label={`Reset all of ${group.name}`} onClick={reset} />
        )}
        {bypass && (
          <Switch
            label={`Apply ${group.name}`}
            title={bypass.toggle ? 'Apply or bypass' : 'At its defaults, so there is nothing to bypass'}
            checked={!bypass.bypassed}
            disabled={locked.value || !bypass.toggle}
            onChange={() => bypass.toggle?.()}
          />
        )}
      </header>
      <div class="rows" hidden={!open}>
        {group.params.map((param) => (
          <Row key={param.row.name} param={param} hidden={!shown.includes(param)} />
        ))}
      </div>
    </section>
  );
}

function Filter() {
  return (
    <div class="bar">
      <label class="search">
        <Icon name="search" />
        <input
          id="search"
          type="search"
          class="field"
          placeholder="Search parameters"
          aria-label="Search parameters"
          autocomplete="off"
          value={query.value}
          onInput={(event) => {
            query.value = event.currentTarget.value;
          }}
        />
      </label>
      <button
        type="button"
        class="button"
        title="Only those that differ from their defaults"
        aria-pressed={changedOnly.value}
        onClick={() => {
          changedOnly.value = !changedOnly.value;
        }}
      >
        Changed
      </button>
    </div>
  );
}

export function Controls() {
  const nothingFound = groups.value.length > 0 && groups.value.every((group) => !found(group).length);
  return (
    <aside class="controls" aria-label="Controls">
      <Filter />
      <div class="groups">
        {groups.value.map((group) => (
          <Section key={group.name} group={group} />
        ))}
        {nothingFound && <p class="empty">No parameter matches.</p>}
      </div>
      <Help />
    </aside>
  );
}
