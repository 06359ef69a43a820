export const clamp = (value: number, min: number, max: number): number => Math.min(Math.max(value, min), max);

/** The sRGB encoding of linear light, held to 0..1. */
export function srgb(light: number): number {
  return clamp(light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055, 0, 1);
}
