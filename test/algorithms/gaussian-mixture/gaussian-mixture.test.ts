import { expect } from 'chai';
import { Matrix } from 'ml-matrix';
import { GaussianMixture } from '../../../src/index.js';
import { FAST, GPUS, isFloat64, onEach } from '../../support/backends.js';
import { blobs, COVARIANCE_TYPES, mixtureStart, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../../support/expect.js';

const { data, centers } = blobs({ rows: 600, columns: 3, groups: 3, gap: 6 });
const sorted = (points) => points.toSorted((a, b) => a[0] - b[0]);
const codes = (model) => model.warnings.map(({ code }) => code);

onEach(
  'GaussianMixture',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-9 : 1e-4;
    const fit = (options, rows = data) =>
      new GaussianMixture({ backend, ...options }).fit(rows, quiet);

    for (const initParams of ['kmeans', 'k-means++', 'randomFromData']) {
      it(`finds separate groups from the ${initParams} start`, async () => {
        const model = await fit({ nComponents: 3, initParams, nInit: 6 });
        expectClose(sorted(model.means), sorted(centers), 0.2);
        expect(model.warnings).to.deep.equal([]);
      });
    }

    it('keeps the order of meansInit when it has to find the rest of the start', async () => {
      const model = await fit({ nComponents: 3, meansInit: centers.toReversed() });
      expectClose(model.means, centers.toReversed(), 0.2);
    });

    it('goes on from the last fit with warmStart', async () => {
      const start = {
        ...mixtureStart(
          data.slice(0, 9).filter((_, i) => i % 3 === 0),
          'diag',
        ),
        tol: 0,
      };
      const twice = await (await fit({ ...start, maxIter: 2, warmStart: true })).fit(data, quiet);
      const once = await fit({ ...start, maxIter: 4 });
      // WebGPU updates in float32 within a fit, and in float64 at its end.
      if (backend.name === 'webgpu') expectClose(twice.means, once.means, 1e-6);
      else expect(twice.means).to.deep.equal(once.means);
      await expectRejection(twice.fit([[1], [2], [3]]), 'InputError', /warmStart.*3 columns/);
    });

    it('sums the moments again when a mean moves far', async () => {
      const rows = data.map((row, i) => row.map((x, d) => (x - centers[i % 3][d]) / 100));
      const model = await fit(
        { ...mixtureStart([[50, 50, 50]], 'diag'), maxIter: 1, tol: 0, regCovar: 0 },
        rows,
      );
      expectClose(
        model.covariances,
        new Matrix(rows).variance('column', { unbiased: false }),
        tolerance,
        0,
      );
    });

    it('gives the float64 likelihood when a column is the sum of two others', async () => {
      const rows = data.map(([a, b]) => [10 * a, 10 * b, 10 * (a + b)]);
      const options = { nComponents: 3, meansInit: rows.slice(0, 3), maxIter: 5, tol: 0 };
      const [model, exact] = [
        await fit(options, rows),
        await fit({ ...options, backend: 'reference' }, rows),
      ];
      expectClose(model.lowerBound, exact.lowerBound, 1e-3);
      expect(codes(model)).to.deep.equal(['degenerate']);
    });

    it('converges when dependent columns are too large for regCovar', async () => {
      const model = await fit(
        { nComponents: 3 },
        data.map(([a, b]) => [1e5 * a, 1e5 * b, 1e5 * a + 1e5 * b]),
      );
      expect(model.nIter).to.be.below(15);
    });

    it('scores repeated values as its fit did', async () => {
      const rows = [1e5, 1e5, 1e5, 13e5, 13e5, 57e5].map((x) => x + 0.1);
      const model = await fit({ nComponents: 3 }, rows);
      expectClose(await model.score(rows), model.lowerBound, tolerance);
    });

    it('takes a constant column as ordinary data', async () => {
      const model = await fit(
        { nComponents: 3 },
        data.map((row) => [...row, 7e9]),
      );
      expect(model.warnings).to.deep.equal([]);
      expectClose(
        model.covariances.map((matrix) => matrix[3]),
        Array(3).fill([0, 0, 0, 1e-6]),
        1e-12,
      );
    });

    it('fits columns whose scales differ by 1e40', async () => {
      const scale = (rows) => rows.map(([a, b, c]) => [a * 1e25, b, c * 1e-15]);
      const options = { ...mixtureStart(centers, 'diag'), regCovar: 0, maxIter: 3, tol: 0 };
      const precisionsInit = centers.map(() => [1e-50, 1, 1e30]);
      const scaled = await fit(
        { ...options, meansInit: scale(centers), precisionsInit },
        scale(data),
      );
      expectClose(scaled.means, scale((await fit(options)).means), 10 * tolerance, 0);
    });

    it('ignores a row of weight 0, however far away', async () => {
      const options = { backend, ...mixtureStart(centers, 'full'), maxIter: 3, tol: 0 };
      const sampleWeight = [0, ...data.map(() => 1)];
      const model = await new GaussianMixture(options).fit([[1e60, 0, -1e30], ...data], {
        sampleWeight,
      });
      expectClose(model.covariances, (await fit(options)).covariances, tolerance);
    });

    it('scores a row the same beside a wild one, and gives that one probabilities too', async () => {
      const model = await fit({ nComponents: 3 });
      const rows = [data[0], [1e50, -1e50, 0]];
      expect((await model.scoreSamples(rows))[0]).to.equal(
        (await model.scoreSamples([data[0]]))[0],
      );
      expectClose((await model.predictProba(rows)).sum('row'), [1, 1], 1e-6);
    });

    it('finishes, and warns, when regCovar 0 leaves a covariance singular', async () => {
      for (const covarianceType of COVARIANCE_TYPES) {
        const model = await fit({ nComponents: 2, regCovar: 0, covarianceType }, [
          [0, 0],
          [0, 0],
          [5, 5],
        ]);
        expect(codes(model)).to.deep.equal(['degenerate']);
        expect(await model.score([[1, 1]])).to.satisfy(Number.isFinite);
      }
    });

    it('warns of a component that has no rows', async () => {
      const model = await fit(mixtureStart([...centers, [900, 900, 900]], 'diag'));
      expect(model.warnings[0].message).to.match(/Component 3 has no rows/);
    });

    it('gives the densities and criteria of a known mixture', async () => {
      const parameters = {
        weights: [0.25, 0.75],
        means: [[0], [2]],
        covariances: [1, 4],
        covarianceType: 'spherical',
      };
      const model = GaussianMixture.fromParameters(parameters, { backend });
      const joint = (x) =>
        [0.25 * Math.exp(-(x ** 2) / 2), 0.375 * Math.exp(-((x - 2) ** 2) / 8)].map(
          (p) => p / Math.sqrt(2 * Math.PI),
        );
      const [xs, sampleWeight] = [
        [-1, 3],
        [2, 1],
      ];
      const logs = xs.map((x) => Math.log(joint(x)[0] + joint(x)[1]));
      const likelihood = 2 * logs[0] + logs[1];
      const classified = 2 * Math.log(joint(-1)[0]) + Math.log(joint(3)[1]);
      expectClose(await model.scoreSamples(xs), logs, tolerance);
      expect([...(await model.predict(xs))]).to.deep.equal([0, 1]);
      expectClose(await model.score(xs, { sampleWeight }), likelihood / 3, tolerance);
      expectClose(await model.aic(xs, { sampleWeight }), 10 - 2 * likelihood, tolerance);
      expectClose(
        await model.bic(xs, { sampleWeight }),
        5 * Math.log(3) - 2 * likelihood,
        tolerance,
      );
      expectClose(
        await model.icl(xs, { sampleWeight }),
        5 * Math.log(3) - 2 * classified,
        tolerance,
      );
    });
  },
  FAST,
);

onEach(
  'the two pipelines',
  (backend) => {
    it('agree', async () => {
      const options = { backend, nComponents: 5, covarianceType: 'diag', maxIter: 5, tol: 0 };
      const fused = await new GaussianMixture(options).fit(data);
      const staged = await new GaussianMixture({ ...options, pipeline: 'staged' }).fit(data);
      expectClose([staged.means, staged.covariances], [fused.means, fused.covariances], 1e-4);
    });
  },
  GPUS,
);

describe('GaussianMixture', () => {
  for (const covarianceType of COVARIANCE_TYPES) {
    it(`draws samples that refit to the same ${covarianceType} mixture`, async () => {
      const sheared = data.map(([a, b, c]) => [a, a + b, 2 * c]);
      const model = await new GaussianMixture({ nComponents: 3, covarianceType }).fit(sheared);
      const { samples, labels } = model.sample(30_000, { randomState: 3 });
      const again = await new GaussianMixture({
        nComponents: 3,
        covarianceType,
        meansInit: model.means,
      }).fit(samples);
      expectClose(
        [again.weights, again.means, again.covariances],
        [model.weights, model.means, model.covariances],
        0.08,
      );
      const predicted = await model.predict(samples);
      expect(labels.filter((label, i) => label === predicted[i]).length).to.be.above(29_000);
    });
  }

  it('has precisions that invert its covariances', async () => {
    const { covariances, precisions } = await new GaussianMixture({ nComponents: 2 }).fit(data);
    expectClose(
      new Matrix(covariances[1]).mmul(new Matrix(precisions[1])).to2DArray(),
      Matrix.eye(3).to2DArray(),
      1e-10,
    );
  });

  it('keeps the best restart, with its own figures', async () => {
    const runs = [];
    const onProgress = ({ iteration, objective }) => {
      runs[runs.length - (iteration > 1 ? 1 : 0)] = { iteration, objective };
    };
    const model = new GaussianMixture({ nComponents: 5, nInit: 4, initParams: 'randomFromData' });
    await model.fit(data, { onProgress });
    const [best] = runs.toSorted((a, b) => b.objective - a.objective);
    expect(new Set(runs.map(({ objective }) => objective)).size).to.equal(4);
    expect({ iteration: model.nIter, objective: model.lowerBound }).to.deep.equal(best);
  });

  it('refuses a start that is no mixture', () => {
    const start = mixtureStart(
      [
        [0, 0],
        [1, 1],
      ],
      'full',
    );
    const construct = (changes) => () => new GaussianMixture({ ...start, ...changes });
    expectInputError(construct({ weightsInit: [0.5, 0.6] }), /weightsInit.*sum to 1/);
    expectInputError(construct({ meansInit: [[0, 0]] }), /meansInit has 1 item, not 2/);
    expectInputError(
      construct({
        meansInit: [
          [0, 0],
          [1, NaN],
        ],
      }),
      /meansInit\[1\]\[1\] is NaN/,
    );
    expectInputError(
      construct({
        precisionsInit: [
          start.precisionsInit[0],
          [
            [1, 2],
            [2, 1],
          ],
        ],
      }),
      /precisionsInit\[1\].*positive definite/,
    );
    expectInputError(construct({ pipeline: 'staged' }), /staged.*'full'/);
  });

  it('refuses sizes past its limits', async () => {
    await expectRejection(
      new GaussianMixture().fit([Array(257).fill(0)]),
      'InputError',
      /256 columns.*'diag'/,
    );
    expectInputError(() => new GaussianMixture({ nComponents: 4097 }), /nComponents.*4096/);
  });
});
