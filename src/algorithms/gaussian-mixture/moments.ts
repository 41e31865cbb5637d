import { total } from '../../core/arrays.js';
import type { Moments } from '../../core/passes.js';
import { shiftDeviations } from '../shared/weighted-sums.js';
import { EVIDENCE } from './expectation.js';

/** Moments as the device summed them, but already in the data's units. */
export interface DeviceMoments {
  readonly weight: Float64Array;
  readonly deviation: Float64Array;
  readonly scatter: Float64Array;
  /** The sums of `computeEvidence`'s columns. */
  readonly evidence: Float64Array;
}

/**
 * The device's anchors were rounded by `error`, and its log densities lowered by `level`.
 * Σp(δ + e)(δ + e)ᵀ = Σpδδᵀ + e·Σpδᵀ + Σp(δ + e)·eᵀ.
 */
export function exactMoments(sums: DeviceMoments, error: Float64Array, level: number): Moments {
  const { weight, evidence } = sums;
  const columns = error.length / weight.length;
  const dense = sums.scatter.length > error.length;
  const deviation = shiftDeviations(sums.deviation, weight, error);
  const { scatter } = sums;
  for (let first = 0, at = 0; first < error.length; first += columns) {
    for (let a = first; a < first + columns; a++) {
      const end = dense ? first + columns : a + 1;
      for (let b = dense ? first : a; b < end; b++) {
        scatter[at++] += error[a] * sums.deviation[b] + deviation[a] * error[b];
      }
    }
  }
  const logLikelihood = Float64Array.of(evidence[EVIDENCE.logLikelihood] + level * total(weight));
  return { weight, deviation, scatter, logLikelihood };
}
