import type { Block, FuzzyJob, FuzzyStatistics } from '../../core/jobs.js';
import { distances } from './centers.js';
import { CenterSummer } from './moments.js';

/** Spares the slow general power for the usual fuzziness, 2. */
function power(base: number, exponent: number): number {
  if (exponent === 1) return base;
  return exponent === 2 ? base * base : base ** exponent;
}

/** u ∝ d^(−1/(m − 1)), each distance first divided into the row's least so that nothing overflows. */
function membershipsFrom(matrix: Float64Array, { count, fuzziness }: FuzzyJob): Float64Array {
  const exponent = 1 / (fuzziness - 1);
  const shares = new Float64Array(matrix.length);
  for (let start = 0; start < matrix.length; start += count) {
    const end = start + count;
    let least = matrix[start];
    for (let at = start + 1; at < end; at++) if (matrix[at] < least) least = matrix[at];
    let sum = 0;
    for (let at = start; at < end; at++) {
      shares[at] = matrix[at] > least ? power(least / matrix[at], exponent) : 1;
      sum += shares[at];
    }
    const scale = 1 / sum;
    for (let at = start; at < end; at++) shares[at] *= scale;
  }
  return shares;
}

export function memberships(block: Block, job: FuzzyJob): Float64Array {
  return membershipsFrom(distances(block, job), job);
}

export function fuzzyStatistics(block: Block, job: FuzzyJob): FuzzyStatistics {
  const { rows } = block;
  const { count, fuzziness } = job;
  const matrix = distances(block, job);
  const shares = membershipsFrom(matrix, job);
  const summer = new CenterSummer(block, job.centers);
  let objective = 0;
  let crispness = 0;
  for (let i = 0, at = 0; i < rows; i++) {
    const weight = block.weights[i];
    for (let k = 0; k < count; k++, at++) {
      const u = shares[at];
      const pull = power(u, fuzziness);
      summer.add(i, k, weight * pull);
      objective += weight * pull * matrix[at];
      crispness += weight * u * u;
    }
  }
  return {
    ...summer.sumsFor(job),
    objective: Float64Array.of(objective),
    crispness: Float64Array.of(crispness),
  };
}
