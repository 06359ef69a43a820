import type { InputHTMLAttributes } from 'preact';
import { useState } from 'preact/hooks';

type Props = Pick<InputHTMLAttributes, 'class' | 'disabled' | 'placeholder' | 'step'> & {
  label: string;
  type: 'number' | 'text';
  value: string;
  /** Stands for the value while it is not being edited. */
  brief?: string;
  onCommit: (text: string) => void;
};

/** A typed value: Enter or leaving commits it, Escape drops it, and news never overwrites the typing. */
export function Field({ label, type, value, brief, onCommit, ...attributes }: Props) {
  const [typed, setTyped] = useState<string | null>(null);
  const [focused, setFocused] = useState(false);
  return (
    <input
      {...attributes}
      {...(type === 'number' ? { type } : { type, title: value })}
      aria-label={label}
      value={typed ?? (focused ? value : (brief ?? value))}
      spellcheck={false}
      autocomplete="off"
      onInput={(event) => setTyped(event.currentTarget.value)}
      onKeyDown={(event) => event.key === 'Escape' && setTyped(null)}
      onFocus={() => setFocused(true)}
      onBlur={() => {
        setTyped(null);
        setFocused(false);
      }}
      onChange={({ currentTarget }) => {
        const text = currentTarget.value.trim();
        setTyped(null);
        if (text !== value && (text !== '' || type === 'text')) onCommit(text);
      }}
    />
  );
}
