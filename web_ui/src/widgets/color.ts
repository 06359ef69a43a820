import { clamp } from './numbers';

/** The sRGB encoding of linear light, held to 0..1. */
export function srgb(light: number): number {
  return clamp(light <= 0.0031308 ? 12.92 * light : 1.055 * light ** (1 / 2.4) - 0.055, 0, 1);
}

/** Rec.709 luma, and the vectorscope's axes: Cb to the right, and Cr up. */
export interface YCbCr {
  y: number;
  cb: number;
  cr: number;
}

const [KR, KG, KB] = [0.2126, 0.7152, 0.0722];

export function toYCbCr([r = 0, g = 0, b = 0]: readonly number[]): YCbCr {
  const y = KR * r + KG * g + KB * b;
  return { y, cb: (b - y) / (2 - 2 * KB), cr: (r - y) / (2 - 2 * KR) };
}

export function toRgb({ y, cb, cr }: YCbCr): number[] {
  const r = y + cr * (2 - 2 * KR);
  const b = y + cb * (2 - 2 * KB);
  return [r, (y - KR * r - KB * b) / KG, b];
}
