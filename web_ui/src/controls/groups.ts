/** Parameters by group, and what it means to bypass one. */
import { computed } from '@preact/signals';
import type { Values } from '../rpc/types';
import { type Param, params, same, setValues, valuesOf } from '../state/params';
import { remembered } from '../state/remembered';

export interface Group {
  name: string;
  params: Param[];
}

/** The look comes first, then the rest as the daemon lists them. */
const LEADING = ['exposure', 'tonemap', 'grade', 'lut', 'bloom', 'lens'];

/** These set up the picture that effects work on. */
const NOT_EFFECTS = ['render', 'scene'];

export const groups = computed((): Group[] => {
  const members = new Map<string, Param[]>(LEADING.map((name) => [name, []]));
  for (const param of params.value.values()) {
    members.set(param.row.group, [...(members.get(param.row.group) ?? []), param]);
  }
  return [...members].filter(([, list]) => list.length).map(([name, list]) => ({ name, params: list }));
});

export function matches({ row }: Param, query: string): boolean {
  const text = `${row.name} ${row.description} ${row.choices?.join(' ') ?? ''}`.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Why changing a parameter would show nothing now, where a neighbour is the reason. */
export function whyIdle({ row }: Param): string | null {
  const needs = (name: string) => (row.name === name || params.value.get(name)?.shown.value ? null : name);
  const missing =
    row.group === 'exposure' && row.stage === 'exposure'
      ? needs('exposure.auto')
      : row.group === 'lut' && needs('lut.file');
  return missing ? `Idle without ${missing}.` : null;
}

/** What this page's bypasses replaced, by group. */
const setAside = remembered<Record<string, Values | undefined>>('bypassed', {});

export interface Bypass {
  bypassed: boolean;
  /** Absent where the group is doing nothing anyway. */
  toggle?: () => void;
}

/** An effect is bypassed by its own off switch, or lacking one, by its defaults. */
export function bypassOf({ name, params }: Group): Bypass | null {
  if (NOT_EFFECTS.includes(name)) return null;
  const switches = params.filter(({ row }) => row.bypass !== undefined);
  const involved = switches.length ? switches : params;
  const each = (value: (param: Param) => Values[string]) =>
    Object.fromEntries(involved.map((param) => [param.row.name, value(param)]));
  const keep = (values?: Values) => {
    setAside.value = { ...setAside.value, [name]: values };
  };

  const off = each(({ row }) => row.bypass ?? row.default);
  if (involved.some((param) => !same(param.shown.value, off[param.row.name]))) {
    const toggle = () => {
      keep(valuesOf(involved));
      setValues(off);
    };
    return { bypassed: false, toggle };
  }
  const on = setAside.value[name] ?? (switches.length ? each(switchedOn) : null);
  if (!on) return { bypassed: false };
  return { bypassed: true, toggle: () => setValues(on).then(() => keep()) };
}

function switchedOn({ row }: Param): Values[string] {
  if (!same(row.default, row.bypass)) return row.default;
  return row.choices?.find((choice) => choice !== row.bypass) ?? true;
}
