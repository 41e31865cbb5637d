import { expect } from 'chai';
import fc from 'fast-check';
import { FuzzyCMeans, GaussianMixture, KMeans, MeanShift } from '../src/index.js';
import { FAST, GPUS, isFloat64, onEach, withTile } from './support/backends.js';
import { blobs, COVARIANCE_TYPES, quiet } from './support/data.js';
import { expectClose } from './support/expect.js';

const SEED = Number(process.env.SEED ?? 1);
const RUNS = Number(process.env.RUNS ?? 1);

const fromCenters = (centers) => ({ nClusters: centers.length, centersInit: centers });

/** Each makes a model that starts from `centers`, for data whose unit of length is `unit`. */
const MAKERS = [
  ...COVARIANCE_TYPES.map(
    (covarianceType) => (centers, unit, more) =>
      new GaussianMixture({
        covarianceType,
        nComponents: centers.length,
        meansInit: centers,
        regCovar: 1e-6 * unit ** 2,
        ...more,
      }),
  ),
  (centers, _, more) => new KMeans({ ...fromCenters(centers), ...more }),
  ...['euclidean', 'diagonal', 'mahalanobis'].map(
    (metric) => (centers, _, more) => new FuzzyCMeans({ ...fromCenters(centers), metric, ...more }),
  ),
  (centers, unit, more) => new MeanShift({ seeds: centers, bandwidth: 0.8 * unit, ...more }),
];

/** Few values of the columns and groups, since each compiles kernels of its own. */
const problems = fc
  .record({
    make: fc.constantFrom(...MAKERS),
    rows: fc.integer({ min: 60, max: 600 }),
    shape: fc.constantFrom({ columns: 2, groups: 3 }, { columns: 5, groups: 2 }),
    seed: fc.nat(1e6),
  })
  .map(({ make, rows, shape, seed }) => ({ make, ...blobs({ rows, ...shape, gap: 2, seed }) }));

function fit({ make, data, centers, unit = 1 }, backend, options) {
  return make(centers, unit, { maxIter: 3, tol: 0, backend }).fit(data, { ...quiet, ...options });
}

const FIGURES = [
  ...['weights', 'means', 'covariances', 'precisions', 'lowerBound'],
  ...['centers', 'inertia', 'objective', 'partitionCoefficient', 'xieBeni'],
];

const inPairs = (values) => values.flatMap((x, at) => (at % 2 ? [] : [[x, values[at + 1]]]));

const BEYOND_FLOAT32 = {
  'a correlation past 1': inPairs([
    -4.407908548563662e74, 0, 0, 0, 0, 0, 0, 1e100, 0, 0, 0, 0, 0, 5e-324, 0, 5e-324, 0,
    1000000000.5, 0, -1, 0, -5e-324,
  ]),
  'an overflow of whitened rows': inPairs([
    -9e-259, 1.3e-139, 1e-300, 0, 9.999999999999987e99, 0, 0, -4e-184, 8.075730366536958e27, 1,
    -6.0624905395237015e82, 1000000000.5,
  ]),
};

const pointsOf = (model) => model.means ?? model.centers;

function holdsOn(backend) {
  const numRuns = RUNS * (isFloat64(backend) ? 40 : 5);
  return (title, ...parts) =>
    it(title, () =>
      fc.assert(fc.asyncProperty(...parts), { seed: SEED, numRuns, endOnFailure: true }),
    );
}

onEach(
  'properties',
  (backend) => {
    const holds = holdsOn(backend);
    const tolerance = isFloat64(backend) ? 1e-8 : 2e-4;

    holds('the objective never gets worse', problems, async (problem) => {
      const objectives = [];
      const onProgress = ({ objective }) => objectives.push(objective);
      const model = await fit(problem, backend, { onProgress });
      // Mean shift's largest move may grow on the way up a slope.
      fc.pre(!(model instanceof MeanShift));
      const losses = objectives.map((value) => (model.means ? -value : value));
      for (let i = 1; i < losses.length; i++) {
        expect(losses[i]).to.be.at.most(losses[i - 1] + 1e-5 * Math.abs(losses[i - 1]));
      }
    });

    holds('probabilities sum to 1', problems, async (problem) => {
      const model = await fit(problem, backend);
      const shares = await (model.predictProba ?? model.memberships)?.call(model, problem.data);
      fc.pre(shares !== undefined);
      expect(shares.min()).to.be.at.least(0);
      expectClose(shares.sum('row'), new Array(shares.rows).fill(1), 1e-5);
    });

    holds(
      'shifting and scaling the data moves the result with it',
      problems,
      fc.integer({ min: -1e5, max: 1e5 }),
      fc.integer({ min: -60, max: 60 }).map((power) => 1.7 ** power),
      async (problem, shift, unit) => {
        const move = (rows) => rows.map((row) => row.map((value) => (value + shift) * unit));
        const moved = {
          ...problem,
          unit,
          data: move(problem.data),
          centers: move(problem.centers),
        };
        const points = pointsOf(await fit(moved, backend));
        const back = points.map((row) => row.map((value) => value / unit - shift));
        expectClose(back, pointsOf(await fit(problem, backend)), tolerance);
      },
    );

    holds('permuting rows and columns permutes the result', problems, async (problem) => {
      const turn = (rows) => rows.map((row) => [...row.slice(1), row[0]]);
      const data = turn(problem.data).toReversed();
      const turned = await fit({ ...problem, data, centers: turn(problem.centers) }, backend);
      expectClose(pointsOf(turned), turn(pointsOf(await fit(problem, backend))), tolerance);
    });

    holds(
      'whole weights equal repeated rows',
      problems,
      fc.array(fc.nat(3), { minLength: 6, maxLength: 6 }),
      async (problem, pattern) => {
        const sampleWeight = problem.data.map((_, i) => [1, ...pattern][i % 7]);
        const data = problem.data.flatMap((row, i) => new Array(sampleWeight[i]).fill(row));
        expectClose(
          pointsOf(await fit(problem, backend, { sampleWeight })),
          pointsOf(await fit({ ...problem, data }, backend)),
          tolerance,
        );
      },
    );

    holds('it agrees with the reference', problems, async (problem) => {
      const [model, reference] = [await fit(problem, backend), await fit(problem, 'reference')];
      expectClose(pointsOf(model), pointsOf(reference), tolerance);
    });

    /** A GPU refuses rows that float32 cannot tell apart, and the CPU then takes them. */
    const fitWild = (make, data) => {
      const problem = { make, data, centers: data.slice(0, 3) };
      return fit(problem, backend).catch((error) => {
        expect(error.message).to.match(/so far out that float32/);
        return fit(problem, 'cpu');
      });
    };
    const values = fc.oneof(
      fc.constantFrom(0, 1, -1, 1e-300, 1e100, -1e100, 1e9 + 0.5),
      fc.double({ min: -1e100, max: 1e100, noNaN: true }),
    );
    const tables = fc.array(fc.tuple(values, values), { minLength: 3, maxLength: 12 });
    holds('no input gives a NaN', fc.constantFrom(...MAKERS), tables, async (make, data) => {
      const model = await fitWild(make, data);
      const methods = ['predictProba', 'scoreSamples', 'memberships', 'transform'];
      const results = FIGURES.flatMap((name) => [model[name]].flat(3));
      for (const name of methods.filter((method) => method in model)) {
        const result = await model[name](data.map(([x, y]) => [y, x]));
        results.push(...(result.data ?? result));
      }
      expect(results.filter(Number.isNaN)).to.deep.equal([]);
      expect(pointsOf(model.constructor.load(JSON.stringify(model)))).to.deep.equal(
        pointsOf(model),
      );
    });

    for (const [fault, data] of Object.entries(BEYOND_FLOAT32)) {
      it(`a covariance stays within the data's range after ${fault}`, async () => {
        const make = MAKERS[COVARIANCE_TYPES.indexOf('tied')];
        const { covariances } = await fitWild(make, data);
        expect(Math.max(...covariances.flat())).to.be.at.most(1e200);
      });
    }
  },
  FAST.filter((title) => !title.includes(' ')),
);

onEach(
  'properties',
  (backend) => {
    const floats = fc.integer({ min: 256, max: 4096 });
    holdsOn(backend)('the tile size changes nothing', problems, floats, async (problem, most) => {
      const tiled = await fit(problem, withTile(backend, { floats: most, work: 2 ** 23 }));
      expectClose(pointsOf(tiled), pointsOf(await fit(problem, backend)), 1e-5);
    });
  },
  GPUS.slice(0, 1),
);
