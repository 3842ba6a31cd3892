// What formats/playground.py puts in front of the modules when it joins them.
export const LAYOUT: any;
export const ENGINE_BASE64: string;
export const WORKER_SOURCE: string;
export const STYLE: string;

export interface Point { id: number; x: number; y: number; slot: number }
export interface Bounds { left: number; right: number; bottom: number; top: number }
export interface Settings {
  task: string; kernel: string; C: number; gamma: number; degree: number; coef0: number | null;
  multiclass: string; nu: number | null; epsilon: number | null; scale: string; tol: number;
}
// Never changed in place.
export interface Scene {
  title: string; features: string[]; label: string | null; classes: string[]; points: Point[]; settings: Settings;
  shift: number[]; spread: number[]; bounds: Bounds | null; equalAspect: boolean;
}
export interface Machine {
  positive: number; negative: number | null; rows: number[]; coef: number[]; bounded: boolean[]; bias: number; norm: number;
}
// `slots` has each sorted class's place among the scene's. `roles` has FREE, BOUNDED and WRONG as bits, for each point.
export interface Fit {
  stop: string; seconds?: number; slots?: number[]; roles?: Uint8Array; f?: number[]; machines?: number;
  margin?: number | null; w?: number[] | null; b?: number; violation?: number;
}
export interface Field {
  bounds: Bounds; columns: number; rows: number; slots?: Int8Array; levels?: Float32Array;
  boundary: number[][]; margins: number[][]; isFine: boolean;
}
