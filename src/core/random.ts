import { firstAtLeast, runningTotals } from './arrays.js';
import { Mersenne } from './mersenne.js';

/** One step of a 32-bit hash. */
export function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** A number in (0, 1) that depends on its arguments alone, so a row draws the same on any machine. */
export function uniformAt(seed: number, place: number): number {
  const hash = mix(mix(mix(seed, place / 2 ** 32), place), seed);
  return ((mix(hash, 0) >>> 0) + 0.5) / 2 ** 32;
}

/** Seeded random numbers: the same seed gives the same draws on every platform. */
export class Random {
  // Not xoroshiro, whose first draws are alike for neighbouring seeds.
  private readonly generator: Mersenne;

  constructor(seed: number) {
    this.generator = new Mersenne(seed);
  }

  /** In [0, 1). */
  uniform(): number {
    const high = this.generator.next() & (2 ** 26 - 1);
    const low = this.generator.next() & (2 ** 27 - 1);
    return high / 2 ** 26 + low / 2 ** 53;
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return radius * Math.cos(2 * Math.PI * this.uniform());
  }

  /** `amount` indices, with replacement, in proportion to `weights`, which must not all be 0. */
  choose(weights: Float64Array, amount: number): Int32Array {
    return indicesAt(weights, this.fractions(amount));
  }

  /** In (0, 1]. */
  fractions(amount: number): Float64Array {
    return new Float64Array(amount).map(() => 1 - this.uniform());
  }
}

/** Where the running total of `weights` reaches each of these fractions of their sum. */
export function indicesAt(weights: Float64Array, fractions: Float64Array): Int32Array {
  const cumulative = runningTotals(weights);
  const total = cumulative[weights.length - 1];
  const indices = new Int32Array(fractions.length);
  for (let i = 0; i < indices.length; i++) {
    const target = fractions[i] * total;
    // Weights are mostly equal, and then this guess spares the search.
    const guess = Math.ceil(fractions[i] * weights.length) - 1;
    const isRight = guess > 0 && cumulative[guess - 1] < target && target <= cumulative[guess];
    indices[i] = isRight ? guess : firstAtLeast(cumulative, target);
  }
  return indices;
}
