import type { ParamRow } from '../rpc/types';
import { clamp } from '../widgets/numbers';

/** How a parameter's range is laid along a slider. */
export interface Scale {
  min: number;
  max: number;
  step: number;
  toPosition(value: number): number;
  /** Rounded, so that a drag gives numbers that a person would type. */
  toValue(position: number): number;
}

/** Ranges that span more than this ratio get equal room for each decade. */
const LOGARITHMIC_RATIO = 200;
const STEPS_AT_LEAST = 400;

export function scaleOf({ min = 0, max = 1, type }: ParamRow): Scale {
  const integer = type === 'int';
  if (!integer && min > 0 && max / min > LOGARITHMIC_RATIO) {
    return {
      min: Math.log10(min),
      max: Math.log10(max),
      step: 0.01,
      toPosition: Math.log10,
      toValue: (position) => clamp(Number((10 ** position).toPrecision(3)), min, max),
    };
  }
  const decimals = integer ? 0 : clamp(Math.ceil(-Math.log10((max - min) / STEPS_AT_LEAST)), 0, 12);
  return {
    min,
    max,
    step: Number(`1e-${decimals}`),
    toPosition: (value) => value,
    toValue: (position) => clamp(Number(position.toFixed(decimals)), min, max),
  };
}

/** The nearest value that the slider can give. */
export const tidy = (scale: Scale, value: number): number => scale.toValue(scale.toPosition(value) || 0);
