import { signal } from '@preact/signals';
import { params } from '../state/params';
import { valueText } from '../widgets/format';
import { whyIdle } from './groups';

/** The parameter that was last pointed at or focused. */
export const explained = signal('');

export function Help() {
  const param = params.value.get(explained.value);
  if (!param) {
    return (
      <footer class="param-help idle">
        Point at a control to see what it does. Drag its name for fine steps, or double-click the name to
        reset it.
      </footer>
    );
  }
  const { row } = param;
  const range = row.min === undefined || row.choices ? '' : `${row.min} to ${row.max}, `;
  return (
    <footer class="param-help">
      <p>
        <code>{row.name}</code> {range}default {valueText(row.default)}
      </p>
      <p class="description">
        {row.description} <em>{whyIdle(param)}</em>
      </p>
    </footer>
  );
}
