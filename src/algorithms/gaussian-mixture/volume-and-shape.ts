import { concatenate, dot, range, rowOf, total } from '../../core/arrays.js';

// Celeux and Govaert, "Gaussian parsimonious clustering models" (1995). Along its axes, a component's
// variances are λ·a: a volume λ, times a shape a whose product is 1. Either may be equal in all.

/** The likeliest M×D variances under a constraint, from the components' sizes and their own variances. */
export type Constraint = (sizes: Float64Array, own: Float64Array) => Float64Array;

/** The weighted mean of the components' entries. */
export function pooled(sizes: Float64Array, own: Float64Array): Float64Array {
  const all = total(sizes);
  const area = own.length / sizes.length;
  return new Float64Array(area).map((_, at) =>
    sizes.reduce((sum, size, m) => sum + (size / all) * own[m * area + at], 0),
  );
}

/** The mean of each component's entries. */
export function averaged(sizes: Float64Array, own: Float64Array): Float64Array {
  const columns = own.length / sizes.length;
  return sizes.map((_, m) => total(rowOf(own, m, columns)) / columns);
}

/** The mean logarithm of each component's variances. */
export function logVolumes(sizes: Float64Array, variances: Float64Array): Float64Array {
  return averaged(sizes, variances.map(Math.log));
}

export const unconstrained: Constraint = (_, own) => own;

export const allEqual: Constraint = (sizes, own) => {
  const one = pooled(sizes, own);
  return concatenate(range(sizes.length).map(() => one));
};

/** Each keeps its own shape, and takes the weighted mean of the volumes. */
export const equalVolume: Constraint = (sizes, own) => {
  const columns = own.length / sizes.length;
  const volumes = logVolumes(sizes, own).map(Math.exp);
  const volume = dot(sizes, volumes) / total(sizes);
  return own.map((variance, at) => (variance / volumes[Math.floor(at / columns)]) * volume);
};

const MOST_TURNS = 200;

/** The best shape for the volumes, and the best volumes for that shape, in turns until they settle. */
export const equalShape: Constraint = (sizes, own) => {
  const columns = own.length / sizes.length;
  const volumes = logVolumes(sizes, own).map(Math.exp);
  const shape = new Float64Array(columns);
  const all = total(sizes);
  for (let turn = 0, change = 1; turn < MOST_TURNS && change > 1e-10; turn++) {
    shape.fill(0);
    for (let m = 0, at = 0; m < sizes.length; m++) {
      for (let d = 0; d < columns; d++) shape[d] += (sizes[m] / all) * (own[at++] / volumes[m]);
    }
    change = 0;
    for (let m = 0, at = 0; m < sizes.length; m++) {
      let volume = 0;
      for (let d = 0; d < columns; d++) volume += own[at++] / shape[d] / columns;
      change = Math.max(change, Math.abs(volume / volumes[m] - 1));
      volumes[m] = volume;
    }
  }
  return own.map((_, at) => volumes[Math.floor(at / columns)] * shape[at % columns]);
};
