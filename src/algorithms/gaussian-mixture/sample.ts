import type { Level } from '../../core/levels.js';
import type { Random } from '../../core/random.js';
import { type ResultMatrix, resultMatrix } from '../../data/result-matrix.js';
import { type Scaling, unscaled } from '../../data/scaling.js';
import { drawLevels } from './categorical.js';
import { allWeights, choleskyFactors, labelOf, type Mixture, variancesOf } from './mixture.js';

/** Rows drawn from a mixture. */
export interface Samples {
  /** N×D. */
  readonly samples: ResultMatrix;
  /** The component that each came from, or −1 for noise. */
  readonly labels: Int32Array;
  /** Only with categorical columns, which `samples` leaves out: each one's level in each row. */
  readonly categories?: Record<string, Level[]>;
}

/** x = μ + L·z, with z standard normal. */
export function drawSamples(
  mixture: Mixture,
  amount: number,
  random: Random,
  scaling?: Scaling,
): Samples {
  const { model, count, columns, means, noise } = mixture;
  const lowers = model.dense ? choleskyFactors(mixture) : undefined;
  const deviations = variancesOf(mixture).map(Math.sqrt);
  const labels = random.choose(allWeights(mixture), amount);
  const values = new Float64Array(amount * columns);
  const z = new Float64Array(columns);
  labels.forEach((m, row) => {
    for (let j = 0; j < columns; j++) {
      if (noise && m === count) {
        values[row * columns + j] = noise.center[j] + (random.uniform() - 0.5) * noise.widths[j];
        continue;
      }
      z[j] = random.normal();
      let offset = lowers ? 0 : deviations[m * columns + j] * z[j];
      if (lowers) for (let d = 0; d <= j; d++) offset += lowers[m][j * columns + d] * z[d];
      values[row * columns + j] = means[m * columns + j] + offset;
    }
  });
  const samples = resultMatrix(unscaled(values, scaling), columns, amount);
  const { categories } = mixture;
  return {
    samples,
    labels: labels.map((m) => labelOf(m, mixture)),
    ...(categories && { categories: drawLevels(categories, labels, random) }),
  };
}
