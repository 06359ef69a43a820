import { locked } from '../state/daemon';
import type { Param } from '../state/params';
import { title } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';
import { InlineEditor, Sliders } from './editors';
import { explained } from './Help';

export function Row({ param, hidden }: { param: Param; hidden: boolean }) {
  const { name, group, unit, description } = param.row;
  const changed = param.changed.value;
  const explain = () => {
    explained.value = name;
  };
  return (
    <fieldset
      class="row"
      hidden={hidden}
      data-param={name}
      data-changed={changed || undefined}
      aria-description={description}
      onPointerEnter={explain}
      onFocusIn={explain}
    >
      <div class="line">
        {changed && <i class="mark" />}
        <span class="name truncate" title={description}>
          {title(name.slice(group.length + 1) || name)} {unit && <span class="hint">{unit}</span>}
        </span>
        {changed && !locked.value && (
          <IconButton icon="reset" label={`Reset ${name}`} onClick={() => param.set(param.row.default)} />
        )}
        <InlineEditor param={param} />
      </div>
      <Sliders param={param} />
      {param.refusal.value && (
        <p class="refusal" role="alert">
          {param.refusal.value}
        </p>
      )}
    </fieldset>
  );
}
