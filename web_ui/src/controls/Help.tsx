import { signal } from '@preact/signals';
import { params } from '../state/params';
import { valueText } from '../widgets/format';

/** The parameter that was last pointed at or focused. */
export const explained = signal('');

export function Help() {
  const row = params.value.get(explained.value)?.row;
  if (!row) return <footer class="param-help idle">Point at a control to see what it does.</footer>;
  const range = row.min === undefined || row.choices ? '' : `${row.min} to ${row.max}, `;
  return (
    <footer class="param-help">
      <p>
        <code>{row.name}</code> {range}default {valueText(row.default)}
      </p>
      <p class="description">{row.description}</p>
    </footer>
  );
}
