/** After a crash, the daemon keeps unsaved tuning as a preset, and names it in a warning. */
import { computed } from '@preact/signals';
import { call } from '../rpc/client';
import { info, locked, presets } from '../state/daemon';
import { report } from '../state/notices';
import { remembered } from '../state/remembered';
import { IconButton } from '../widgets/IconButton';

const answered = remembered<string[]>('recovered', []);

const offered = computed(() =>
  presets.value?.presets.find(
    ({ name }) =>
      name.startsWith('recovered-') &&
      !answered.value.includes(name) &&
      info.value?.warnings.some((warning) => warning.includes(`"${name}"`)),
  ),
);

export function RecoveryOffer() {
  if (!offered.value || locked.value) return null;
  const { name } = offered.value;
  const close = () => {
    answered.value = [...answered.value, name];
  };
  const restore = () => call('presets.load', { name }).then(close, report);
  return (
    <p class="banner offer">
      <strong>Recovered</strong>
      <span>
        The last run ended with unsaved tuning. It is kept as the preset <code>{name}</code>.
      </span>
      <button type="button" class="button primary" onClick={restore}>
        Restore it
      </button>
      <IconButton icon="close" label="Not now" onClick={close} />
    </p>
  );
}
