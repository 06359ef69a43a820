/** Short names for the generated protocol types. */
import type { Notifications, Params, Results, Schemas } from './protocol';

export type { Notifications, Params, Results };
export type Method = keyof Params;
export type ParamRow = Schemas['Param'];
export type Value = Schemas['Value'];
export type Values = Schemas['Values'];
export type Overlay = Schemas['Overlay'];
export type Topic = Schemas['Topic'];
export type Stats = Results['frame.stats'];
