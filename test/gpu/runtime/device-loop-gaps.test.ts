import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import { GaussianMixture, KMeans } from '../../../src/index.js';
import { onEach, withTile } from '../../support/backends.js';
import { quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';
import { DEVICE_MODELS, expectFitAgrees, scaledProblem } from '../../support/tuned.js';

const MODELS = ['k-means', 'diag mixture', 'spherical mixture'];
const STEPS = { missing: 'marginalize', maxIter: 5, tol: 0 };

/** A problem with a tenth of the cells missing but in the `complete` columns. */
function gapProblem(shape, complete: number[] = []) {
  const problem = scaledProblem({ rows: 600, badness: 0, seed: 1, ...shape });
  const random = new Random(2);
  const cell = (value, d) => (!complete.includes(d) && random.uniform() < 0.1 ? NaN : value);
  return { ...problem, data: problem.data.map((row) => row.map(cell)) };
}

/** How many iterations `work` ran wholly on the device, and how often it read anything back. */
async function watched(backend, work) {
  const { driver } = backend.gpu;
  const { execute } = Object.getPrototypeOf(driver);
  const seen = { iterations: 0, readBacks: 0 };
  driver.execute = (steps, tensors, repeats) => {
    seen.readBacks += Math.sign(tensors.length);
    if (steps.some(({ launch }) => launch.tensors?.journal)) seen.iterations += repeats;
    return execute.call(driver, steps, tensors, repeats);
  };
  // A clock that stands still makes the batches the same on any machine.
  const { now } = Date;
  Date.now = () => 0;
  try {
    await work();
  } finally {
    Date.now = now;
    delete driver.execute;
  }
  return seen;
}

/** A doubt would have the device run some iterations twice, or not at all. */
async function expectAgreesOnDevice(backend, title, problem) {
  const { iterations } = await watched(backend, () =>
    expectFitAgrees(backend, DEVICE_MODELS[title], problem, STEPS),
  );
  expect(iterations, 'iterations on the device').to.equal(STEPS.maxIter);
}

onEach(
  'iterations on the device, with gaps,',
  (backend) => {
    const small = gapProblem({ columns: 4, count: 3 });

    for (const title of MODELS) {
      it(`follow the CPU's for ${title}, on badly scaled rows in three tiles`, () =>
        expectAgreesOnDevice(
          withTile(backend, { floats: 256 * 8, work: 2 ** 30 }),
          title,
          gapProblem({ columns: 5, count: 11, badness: 3 }, [0, 2, 3]),
        ));

      it(`follow the CPU's for ${title}, where a cluster has no value in a column`, () => {
        const { data, centers, ...rest } = small;
        // The first group lies apart, so that no other row strays into it.
        const apart = ([first, ...others], i) => [(first || 0) + (i % 3 === 0 ? 20 : 0), ...others];
        const blind = (row, i) => (i % 3 === 0 ? row.with(2, NaN) : row);
        const problem = { ...rest, data: data.map(apart).map(blind), centers: centers.map(apart) };
        return expectAgreesOnDevice(backend, title, problem);
      });

      it(`share their read-backs for ${title}, and free their memory`, async () => {
        const held = backend.gpu.pool.heldFloats;
        const model = DEVICE_MODELS[title](small, { ...STEPS, maxIter: 40, backend });
        const { iterations, readBacks } = await watched(backend, () =>
          model.fit(small.data, quiet),
        );
        expect(iterations).to.equal(40);
        expect(readBacks).to.be.within(1, 8);
        expect(backend.gpu.pool.heldFloats).to.equal(held);
      });

      it(`leave ${title} to the host once a cluster draws far from the fills`, async () => {
        const far = (row, i) => row.map((value) => value + (i % 3 === 0 ? 3000 : 0));
        const problem = { ...small, data: small.data.map(far), centers: small.centers.map(far) };
        // Components that start wide pass the bound only as they narrow.
        const wide =
          title === 'diag mixture'
            ? small.centers.map((row) => row.map(() => 1e-4))
            : [1e-4, 1e-4, 1e-4];
        const options = {
          ...STEPS,
          maxIter: 8,
          ...(title !== 'k-means' && { precisionsInit: wide }),
        };
        const { iterations } = await watched(backend, () =>
          expectFitAgrees(backend, DEVICE_MODELS[title], problem, options),
        );
        expect(iterations, 'iterations on the device').to.be.above(0);
      });
    }

    it("give the CPU's fit of float32 rows from their own start, with no column to spare", async () => {
      const flat = {
        data: Float32Array.from(small.data.flat(), (value) => value + 1000),
        columns: 4,
      };
      for (const make of [
        (options) => new KMeans({ nClusters: 3, ...options }),
        (options) => new GaussianMixture({ nComponents: 3, covarianceType: 'diag', ...options }),
      ]) {
        const fit = (where) => make({ ...STEPS, backend: where }).fit(flat, quiet);
        const [tuned, exact] = [await fit(backend), await fit('reference')];
        expectClose(tuned.inertia ?? tuned.lowerBound, exact.inertia ?? exact.lowerBound, 1e-5);
        expect(await tuned.predict(flat)).to.deep.equal(await exact.predict(flat));
        expectClose(await tuned.score(flat), await exact.score(flat), 1e-5);
      }
    });

    it("keep the CPU's objective where the host asks for each pass", async () => {
      const objectiveOn = async (where) => {
        let objective;
        const model = DEVICE_MODELS['k-means'](small, { ...STEPS, maxIter: 1, backend: where });
        await model.fit(small.data, { ...quiet, onProgress: (at) => (objective = at.objective) });
        return objective;
      };
      expectClose(await objectiveOn(backend), await objectiveOn('cpu'), 1e-5);
    });

    it('leave an empty cluster to the host, and stop where the CPU stops', async () => {
      const centersInit = [...small.centers.slice(0, 2), [9, 9, 9, 9]];
      const options = { nClusters: 3, centersInit, missing: 'marginalize' };
      const fit = (where) => new KMeans({ ...options, backend: where }).fit(small.data, quiet);
      const [tuned, exact] = [await fit(backend), await fit('cpu')];
      expect(tuned.labels).to.deep.equal(exact.labels);
      expect(tuned.nIter).to.equal(exact.nIter);
      expectClose(tuned.centers, exact.centers, 1e-5);
      expectClose(tuned.inertia, exact.inertia, 1e-5);
    });
  },
  ['webgpu'],
);

onEach(
  'iterations on the device, with gaps in many columns,',
  (backend) => {
    for (const title of MODELS) {
      it(`follow the CPU's for ${title}`, () =>
        expectAgreesOnDevice(backend, title, gapProblem({ columns: 26, count: 17 })));
    }

    it("follow the CPU's for groups far apart, whose sums are sparse and about their means", () => {
      const { data, centers, ...rest } = gapProblem({ columns: 24, count: 16 });
      const apart = (row, i) => row.map((value, d) => value + (d % 16 === i % 16 ? 12 : 0));
      const problem = { ...rest, data: data.map(apart), centers: centers.map(apart) };
      return expectAgreesOnDevice(backend, 'diag mixture', problem);
    });
  },
  ['webgpu with fast forms', 'webgpu with large tiles'],
);
