// Iterations by products of split half floats. A real GPU takes them only for many clusters.
import { expect } from 'chai';
import fc from 'fast-check';
import { Random } from '../../../src/core/random.js';
import { launchedDuring, onEach, withTile } from '../../support/backends.js';
import { quiet } from '../../support/data.js';
import { withTensorCores } from '../../support/tensor-cores.js';
import { DEVICE_MODELS, expectFitAgrees, scaledProblem } from '../../support/tuned.js';

const SOFT_MODELS = Object.fromEntries(
  Object.entries(DEVICE_MODELS).filter(([title]) => title !== 'k-means'),
);
const ITERATIONS = 3;

/** Holds a fit against the CPU's, and counts its split passes and its others. */
async function passesOfFit(backend, make, problem, options) {
  const { names } = await launchedDuring(backend, () =>
    expectFitAgrees(backend, make, problem, { maxIter: ITERATIONS, tol: 0, ...options }),
  );
  const count = (wanted) => names.filter((name) => name === wanted).length;
  const split = count('coefficients');
  return { split, others: count('update gaussians') + count('move centers') - split };
}

function expectAllSplit({ split, others }) {
  expect(split, 'split passes').to.be.at.least(ITERATIONS);
  expect(others, 'other passes').to.equal(0);
}

function expectGivenUp({ split, others }) {
  expect(split, 'split passes').to.be.at.least(1);
  expect(others, 'other passes').to.be.at.least(1);
}

/** The problem with one more group, of these rows, which starts at the first of them. */
const withGroup = (problem, rows) => ({
  ...problem,
  data: [...problem.data, ...rows],
  weights: [...problem.weights, ...rows.map(() => 50)],
  centers: [...problem.centers, rows[0]],
});

onEach(
  'split half floats',
  (plain) => {
    const backend = withTensorCores(plain);
    const { hardware, tensorCores } = plain.gpu.driver.traits;
    const isReal = hardware && tensorCores;
    const problemOf = ({ columns = 17, more = 0, badness = 0, seed = 1 } = {}) => {
      const count = (isReal ? 113 : 3) + more;
      return scaledProblem({ rows: count * (8 * columns + 20), columns, count, badness, seed });
    };

    before(function () {
      // Its tiles would need more shared memory than it has.
      if (hardware && !tensorCores) this.skip();
    });

    for (const [title, make] of Object.entries(SOFT_MODELS)) {
      it(`follow the CPU's iterations for ${title}`, async () => {
        expectAllSplit(await passesOfFit(backend, make, problemOf()));
      });
    }

    for (const [seed, title] of ['c-means', 'diag mixture', 'full mixture'].entries()) {
      it(`do so at odd shapes and on badly scaled rows, for ${title}`, async () => {
        const [least, most] = [title === 'c-means' ? 16 : 1, title === 'full mixture' ? 9 : 60];
        const shapes = fc.record({
          columns: fc.integer({ min: least, max: most }),
          more: fc.integer({ min: 0, max: isReal ? 200 : 17 }),
          badness: fc.constantFrom(0, 2, 5),
          seed: fc.nat(1000),
        });
        let split = 0;
        const holds = async (shape) => {
          split += (await passesOfFit(backend, SOFT_MODELS[title], problemOf(shape))).split;
        };
        const numRuns = isReal ? 4 : 2;
        await fc.assert(fc.asyncProperty(shapes, holds), { seed, numRuns, endOnFailure: true });
        expect(split, 'split passes').to.be.at.least(ITERATIONS);
      });
    }

    it('add up tiles of rows', async () => {
      const problem = problemOf({ columns: 7, more: 6 });
      const floats = 7 * 256 * Math.floor(problem.data.length / 600);
      const tiled = withTile(backend, { floats, work: 2 ** 30 });
      expectAllSplit(await passesOfFit(tiled, SOFT_MODELS['diag mixture'], problem));
    });

    for (const title of ['diag mixture', 'full mixture']) {
      it(`measure a tight component's scores again, in a ${title}`, async () => {
        const random = new Random(1);
        const tight = Array.from({ length: 60 }, () =>
          Array.from({ length: 5 }, () => 9 + random.normal() / 300),
        );
        const problem = withGroup(problemOf({ columns: 5 }), tight);
        expectAllSplit(await passesOfFit(backend, SOFT_MODELS[title], problem));
      });
    }

    it("keep a tight component's variance, though its mean is exactly the origin", async () => {
      const random = new Random(1);
      const count = isReal ? 129 : 3;
      const groupOf = (mean, spread) =>
        Array.from({ length: 100 }, () => [mean + spread * random.normal(), random.normal()]);
      const half = [...groupOf(1000, 100), ...groupOf(0, 0.03)];
      const data = half.flatMap(([x, y]) => [
        [x, y],
        [-x, y],
      ]);
      const centers = Array.from({ length: count }, (_, k) => [1000 * ((k % 3) - 1), 0]);
      const fitOn = (where) =>
        SOFT_MODELS['diag mixture'](
          { centers, units: [150, 1] },
          { backend: where, maxIter: 2, tol: 0 },
        ).fit(data, quiet);
      const { result, names } = await launchedDuring(backend, () => fitOn(backend));
      expect(names).to.include('split sums');
      const exact = await fitOn('cpu');
      expect(result.covariances[1][0] / exact.covariances[1][0]).to.be.closeTo(1, 1e-3);
    });

    for (const title of ['c-means', 'diag mixture']) {
      it(`give way to float32 if a row without weight is out of their range, in ${title}`, async () => {
        const problem = problemOf();
        problem.data[6][2] = 1e6;
        expect(problem.weights[6]).to.equal(0);
        expectGivenUp(await passesOfFit(backend, SOFT_MODELS[title], problem));
      });
    }

    it('give way to float32 once correlated columns put most scores in doubt', async () => {
      const problem = problemOf({ columns: 6, more: 5 });
      const correlated = (row) => row.map((value) => row[0] + value / 30);
      const [data, centers] = [problem.data.map(correlated), problem.centers.map(correlated)];
      const make = SOFT_MODELS['full mixture'];
      expectGivenUp(await passesOfFit(backend, make, { ...problem, data, centers }));
    });

    it('are not used where a compiler has lost the low halves', async () => {
      const faulty = withTensorCores(plain, (code) => code.replace('values - high', 'vec2f()'));
      const passes = await passesOfFit(faulty, SOFT_MODELS['diag mixture'], problemOf());
      expect(passes.split).to.equal(0);
    });

    it('give the same bits each time', async () => {
      const problem = problemOf({ columns: 7 });
      const fit = async () => {
        const model = SOFT_MODELS['full mixture'](problem, { backend, maxIter: 4, tol: 0 });
        return (await model.fit(problem.data, quiet)).toJSON();
      };
      expect(await fit()).to.deep.equal(await fit());
    });
  },
  ['webgpu'],
);
