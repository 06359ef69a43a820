import { signal } from '@preact/signals';
import { useState } from 'preact/hooks';
import { locked } from '../state/daemon';
import { title } from '../widgets/format';
import { Icon } from '../widgets/Icon';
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
            {group.params.some((param) => param.changed.value) && <i class="mark" />}
          </button>
        </h2>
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
