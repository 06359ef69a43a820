import type { ComponentChildren } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { Icon, type IconName } from './Icon';

interface Props {
  label: string;
  /** The button shows either an icon and its label, or the value that the menu changes. */
  icon?: IconName;
  value?: string;
  disabled?: boolean;
  children: ComponentChildren;
}

/** A button with a panel beneath it. Choosing a MenuItem, Escape, or going elsewhere closes it. */
export function Menu({ label, icon, value, disabled, children }: Props) {
  const [open, setOpen] = useState(false);
  const root = useRef<HTMLDivElement>(null);

  useEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    const isInside = (event: Event) => root.current?.contains(event.target as Node);
    const close = () => {
      root.current?.querySelector('button')?.focus();
      setOpen(false);
    };
    if (open) {
      addEventListener('pointerdown', (event) => isInside(event) || setOpen(false), { signal });
      addEventListener('focusin', (event) => isInside(event) || setOpen(false), { signal });
      addEventListener('keydown', (event) => event.key === 'Escape' && close(), { signal });
      addEventListener('submit', close, { signal });
      addEventListener('click', (event) => (event.target as Element).closest('.menu-item') && close(), {
        signal,
      });
    }
    return () => listening.abort();
  }, [open]);

  return (
    <div class={icon ? 'menu' : 'menu chooser'} ref={root}>
      <button
        type="button"
        class={icon ? 'button' : 'select truncate'}
        aria-label={label}
        aria-expanded={open}
        disabled={disabled}
        onClick={() => setOpen(!open)}
      >
        {icon && <Icon name={icon} />}
        {value ?? <span class="wide-only">{label}</span>}
      </button>
      {open && <div class="menu-panel">{children}</div>}
    </div>
  );
}

interface ItemProps {
  label: string;
  hint?: string;
  onClick: () => void;
}

export function MenuItem({ label, hint, onClick }: ItemProps) {
  return (
    <button type="button" class="menu-item" aria-label={label} onClick={() => onClick()}>
      <span class="truncate">{label}</span>
      <span class="hint">{hint}</span>
    </button>
  );
}

interface FieldProps {
  label: string;
  /** The button's word, which may depend on what is typed. */
  action: (text: string) => string;
  onSubmit: (text: string) => void;
}

export function MenuField({ label, action, onSubmit }: FieldProps) {
  const [typed, setTyped] = useState('');
  const text = typed.trim();
  const submit = (event: Event) => {
    event.preventDefault();
    onSubmit(text);
  };
  return (
    <form class="menu-row" onSubmit={submit}>
      <input
        class="field"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={typed}
        onInput={(event) => setTyped(event.currentTarget.value)}
      />
      <button type="submit" class="button" disabled={!text}>
        {action(text)}
      </button>
    </form>
  );
}
