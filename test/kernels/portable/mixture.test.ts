import { COVARIANCE_MODELS } from '../../../src/algorithms/gaussian-mixture/covariance-models.js';
import { toGaussians } from '../../../src/algorithms/gaussian-mixture/mixture.js';
import { launchExpectation } from '../../../src/algorithms/gaussian-mixture/passes/expectation.js';
import { launchScatter, unpackScatter } from '../../../src/algorithms/shared/dense-scatter.js';
import {
  inDataUnits,
  launchDeviations,
  launchWeights,
} from '../../../src/algorithms/shared/weighted-sums.js';
import * as reference from '../../../src/cpu/reference/mixture.js';
import { padded, RUN } from '../../../src/gpu/runtime/extents.js';
import {
  computeCovariance,
  computeVariance,
  sumMoments,
} from '../../../src/kernels/portable/mixture/compiled.js';
import { GPUS, onEach } from '../../support/backends.js';
import { expectClose } from '../../support/expect.js';
import { grid, onTile, problem, SHAPES } from '../../support/tile.js';

async function mixtureProblem(shape, type) {
  const base = await problem(shape);
  const { table, count, columns, centers } = base;
  const entry = (m, i, j) => (i === j ? 1 + (m + i) / 4 : 0.1);
  const covariances = grid(count, columns, (m, i) =>
    type === 'diag' ? entry(m, i, i) : grid(1, columns, (_, j) => entry(m, i, j)),
  );
  const gaussians = toGaussians({
    model: COVARIANCE_MODELS[type],
    count,
    columns,
    weights: Float64Array.from(grid(1, count, (_, m) => (2 * (m + 1)) / (count * (count + 1)))),
    means: centers,
    covariances: Float64Array.from(covariances.flat()),
  });
  return { ...base, gaussians, moments: reference.moments(table, { gaussians, anchors: centers }) };
}

onEach(
  'mixture kernels',
  (backend) => {
    /** `check(tile, step, problem)` returns [what the device computed, what the reference did]. */
    const kernel = (name, type, check) => {
      for (const shape of SHAPES) {
        it(`${name}, ${shape.join(' × ')}`, async () => {
          const made = await mixtureProblem(shape, type);
          const [got, want] = await onTile(backend, made.table, (tile) =>
            check(tile, launchExpectation(tile, made.gaussians), made),
          );
          expectClose(got, want, 1e-4);
        });
      }
    };

    const basis = async (tile, step, { table, gaussians, count }) => {
      const logs = await tile.readFours(step.basis, count);
      return [logs.map((log) => log + step.level), reference.basis(table, gaussians).to1DArray()];
    };
    kernel('computeBasis', 'diag', basis);
    kernel('computeDenseBasis', 'full', basis);

    kernel(
      'computeEvidence',
      'diag',
      async (tile, { evidence, level }, { table, gaussians, weights }) => {
        const peaks = reference.basis(table, gaussians).max('row');
        const expected = Array.from(reference.logDensities(table, gaussians), (log, i) => [
          peaks[i] - level,
          weights[i] * Math.exp(peaks[i] - log),
          weights[i] * (log - level),
          weights[i] * (peaks[i] - level),
        ]);
        return [await tile.readColumns(evidence, 0, 4), expected];
      },
    );

    kernel(
      'computeApriori',
      'diag',
      async (tile, { apriori }, { table, gaussians, count, weights }) => [
        await tile.readColumns(apriori, 0, count),
        reference
          .responsibilities(table, gaussians)
          .map((p, at) => p * weights[Math.floor(at / count)]),
      ],
    );

    kernel('estimateAlpha', 'diag', async (tile, { apriori }, { count, moments }) => {
      const [sums] = await tile.readSums(launchWeights(tile, apriori));
      return [sums.slice(0, count), moments.weight];
    });

    kernel('estimateMean', 'diag', async (tile, { apriori, means }, { count, moments }) => {
      const [sums] = await tile.readSums(launchDeviations(tile, apriori, means.tensor));
      return [inDataUnits(tile, sums, count), moments.deviation];
    });

    const launchVariance = (tile, { means }, { count, columns, moments }) => {
      const alpha = tile.uploadByCluster([], count, (_, m) => moments.weight[m]);
      const sums = tile.uploadByCluster(
        [columns],
        count,
        (d, m) => moments.deviation[m * columns + d],
      );
      const shape = [tile.paddedRows, padded(count) * columns];
      return tile.gpu.launch(
        computeVariance,
        shape,
        { columns },
        tile.data,
        means.tensor,
        alpha,
        sums,
      );
    };
    const moveOf = ({ moments, columns }, at) =>
      moments.deviation[at] / moments.weight[Math.floor(at / columns)];

    kernel('computeVariance', 'diag', async (tile, step, made) => {
      const { data, rows, count, columns, centers } = made;
      const cell = (i, at) => (data[i][at % columns] - centers[at] - moveOf(made, at)) ** 2;
      const V = await tile.readColumns(launchVariance(tile, step, made), 0, count * columns);
      return [V, grid(rows, count * columns, cell)];
    });

    kernel('computeCovariance', 'diag', async (tile, step, made) => {
      const { count, columns, moments } = made;
      const shape = [tile.runs, columns, padded(count)];
      const V = launchVariance(tile, step, made);
      const [sums] = await tile.readSums(
        tile.gpu.launch(computeCovariance, shape, { run: RUN, columns }, step.apriori, V),
      );
      const expected = moments.scatter.map(
        (sum, at) => sum - moments.deviation[at] * moveOf(made, at),
      );
      return [inDataUnits(tile, sums, count), expected];
    });

    kernel('sumMoments', 'diag', async (tile, { apriori, means }, { count, columns, moments }) => {
      const shape = [tile.runs, columns, 2 * padded(count)];
      const [sums] = await tile.readSums(
        tile.gpu.launch(sumMoments, shape, { run: RUN }, tile.data, apriori, means.tensor),
      );
      const part = (which) =>
        inDataUnits(
          tile,
          sums.filter((_, at) => at % 2 === which),
          count,
        );
      return [
        [part(0), part(1)],
        [moments.deviation, moments.scatter],
      ];
    });

    const scatter = (collinear) => async (tile, step, made) => {
      const whitening = collinear
        ? { factors: made.gaussians.factors, tensor: step.factors }
        : undefined;
      const [sums] = await tile.readSums(
        launchScatter(tile, step.apriori, step.means.tensor, whitening),
      );
      return [unpackScatter(tile, made.count, sums, whitening), made.moments.scatter];
    };
    kernel('sumProducts', 'full', scatter(false));
    kernel('whitenRows and sumWhitenedProducts', 'full', scatter(true));
  },
  GPUS,
);
