import { locked } from '../state/daemon';
import type { Param } from '../state/params';
import { title } from '../widgets/format';
import { IconButton } from '../widgets/IconButton';
import { masterOf } from './ColorEditor';
import { InlineEditor, isNumber, Sliders } from './editors';
import { whyIdle } from './groups';
import { explained } from './Help';
import { fineDrag, wholeOf } from './numbers';

export function Row({ param, hidden }: { param: Param; hidden: boolean }) {
  const { name, type, group, unit, description } = param.row;
  const changed = param.changed.value;
  const explain = () => {
    explained.value = name;
  };
  const reset = () => param.set(param.row.default);
  const level = type === 'rgb' ? masterOf(param) : isNumber(param) && wholeOf(param);
  const handle = level &&
    !locked.value && { 'data-handle': true, onPointerDown: fineDrag(level), onDblClick: reset };
  return (
    <fieldset
      class="row"
      hidden={hidden}
      data-param={name}
      data-changed={changed || undefined}
      data-idle={whyIdle(param) ? true : undefined}
      aria-description={description}
      onPointerEnter={explain}
      onFocusIn={explain}
    >
      <div class="line">
        {changed && <i class="mark" />}
        <span class="name truncate" title={description} {...handle}>
          {title(name.slice(group.length + 1) || name)} {unit && <span class="hint unit">{unit}</span>}
        </span>
        {changed && !locked.value && <IconButton icon="reset" label={`Reset ${name}`} onClick={reset} />}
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
