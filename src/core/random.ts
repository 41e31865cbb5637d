import { uniformFloat64 } from 'pure-rand/distribution/uniformFloat64';
import { mersenne } from 'pure-rand/generator/mersenne';
import { firstAtLeast } from './arrays.js';

/** Seeded random numbers: the same seed gives the same draws on every platform. */
export class Random {
  // Not xoroshiro, whose first draws are alike for neighbouring seeds.
  private readonly generator: ReturnType<typeof mersenne>;

  constructor(seed: number) {
    this.generator = mersenne(seed);
  }

  /** In [0, 1). */
  uniform(): number {
    return uniformFloat64(this.generator);
  }

  /** Standard normal, by the Box-Muller transform. */
  normal(): number {
    const radius = Math.sqrt(-2 * Math.log(1 - this.uniform()));
    return radius * Math.cos(2 * Math.PI * this.uniform());
  }

  /** `amount` indices, with replacement, in proportion to `weights`, which must not all be 0. */
  choose(weights: Float64Array, amount: number): Int32Array {
    const cumulative = new Float64Array(weights.length);
    let total = 0;
    for (let i = 0; i < weights.length; i++) cumulative[i] = total += weights[i];
    return new Int32Array(amount).map(() => firstAtLeast(cumulative, (1 - this.uniform()) * total));
  }
}
