import { type Change, type Entry, entries } from '../state/activity';
import { info, locked } from '../state/daemon';
import { setValues } from '../state/params';
import { valueText } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';

/** A preset changes dozens of values at once. */
const MOST_CHANGES_SHOWN = 4;

function Changes({ changes }: { changes: Change[] }) {
  const rest = changes.slice(MOST_CHANGES_SHOWN);
  return (
    <>
      {changes.slice(0, MOST_CHANGES_SHOWN).map(({ name, from, to }) => (
        <p key={name}>
          {name} <span class="from">{valueText(from)} →</span> <span class="to">{valueText(to)}</span>
        </p>
      ))}
      {rest.length > 0 && (
        <p class="from" title={rest.map(({ name }) => name).join('\n')}>
          and {rest.length} more
        </p>
      )}
    </>
  );
}

function Item({ entry }: { entry: Entry }) {
  const { kind, author, time, text, changes } = entry;
  const revert = () => setValues(Object.fromEntries(changes.map(({ name, from }) => [name, from])));
  return (
    <li class="entry" data-kind={kind}>
      <div>
        <header>
          <span class="author truncate">{author}</span>
          {changes.length > 0 && text}
          <time>{new Date(time).toTimeString().slice(0, 8)}</time>
        </header>
        {changes.length > 0 ? <Changes changes={changes} /> : <p>{text}</p>}
      </div>
      {changes.length > 0 && (
        <IconButton icon="undo" label="Revert this change" disabled={locked.value} onClick={revert} />
      )}
    </li>
  );
}

export function Activity() {
  const earlier =
    info.value?.warnings.filter((text) => !entries.value.some((each) => each.text === text)) ?? [];
  return (
    <section class="activity" aria-label="Activity">
      <header class="tabs">
        <h2>Activity</h2>
      </header>
      {entries.value.length + earlier.length === 0 && (
        <p class="empty">Changes by you, other browsers and agents appear here.</p>
      )}
      <ol>
        {entries.value.map((entry) => (
          <Item key={entry.id} entry={entry} />
        ))}
        {[...new Set(earlier)].reverse().map((text) => (
          <li key={text} class="entry" data-kind="warning">
            <div>
              <header>
                <span class="author">warning</span> before this page opened
              </header>
              <p>{text}</p>
            </div>
          </li>
        ))}
      </ol>
    </section>
  );
}
