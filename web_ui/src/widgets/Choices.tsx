/** Two ways to pick one of a few options, each given as its value and its label. */
export type Options<T> = readonly (readonly [value: T, label: string])[];

interface Props<T> {
  label: string;
  options: Options<T>;
  value: T;
  disabled?: boolean;
  onChange: (value: T) => void;
}

export function Segmented<T>({ label, options, value, disabled, onChange }: Props<T>) {
  return (
    <fieldset class="segmented" aria-label={label} disabled={disabled}>
      {options.map(([option, text]) => (
        <button key={text} type="button" aria-pressed={option === value} onClick={() => onChange(option)}>
          {text}
        </button>
      ))}
    </fieldset>
  );
}

/** `captioned` shows the label too, for options that do not say what they are. */
export function Select<T extends string | number>(props: Props<T> & { captioned?: boolean }) {
  const { label, options, value, disabled, captioned, onChange } = props;
  return (
    <>
      {captioned && <span class="hint caption wide-only">{label}</span>}
      <select
        class="select"
        aria-label={label}
        title={label}
        value={value}
        disabled={disabled}
        onChange={({ currentTarget }) => {
          const chosen = options[currentTarget.selectedIndex];
          // It shows what is in effect, so a choice that is refused must not stick.
          currentTarget.value = String(value);
          if (chosen) onChange(chosen[0]);
        }}
      >
        {options.map(([option, text]) => (
          <option key={option} value={option}>
            {text}
          </option>
        ))}
      </select>
    </>
  );
}
