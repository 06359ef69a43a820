/** Numbers and names as people read them, the same in every locale. */

/** At most `digits` significant digits, and no trailing zeros. */
export const significant = (value: number, digits = 4): string => String(Number(value.toPrecision(digits)));

export function percent(share: number): string {
  return share > 0 && share < 0.0005 ? '<0.1%' : `${(share * 100).toFixed(1)}%`;
}

export const milliseconds = (ms: number): string => ms.toFixed(ms < 1 ? 3 : ms < 100 ? 2 : 1);

export const fileName = (path: string): string => path.split('/').findLast(Boolean) ?? path;

const acronyms = /\b(aces|ao|ev|fxaa|gi|hdr|lut|msaa|taa)\b/g;

/** "chromatic_aberration" becomes "Chromatic aberration". */
export function title(name: string): string {
  return name
    .replace(/[_.]/g, ' ')
    .replace(acronyms, (word) => word.toUpperCase())
    .replace(/\bagx\b/, 'AgX')
    .replace(/^./, (letter) => letter.toUpperCase());
}

/** A parameter's value, briefly. */
export function valueText(value: number | boolean | string | number[]): string {
  if (Array.isArray(value)) return value.map(valueText).join(' ');
  if (typeof value === 'boolean') return value ? 'on' : 'off';
  return typeof value === 'number' ? significant(value) : fileName(value) || 'none';
}
