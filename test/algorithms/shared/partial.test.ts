import { expect } from 'chai';
import {
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  load,
  MeanShift,
  selectClusters,
  selectMixture,
  upload,
} from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { CUSTOMERS, ORACLE, ROWS, SHUFFLED, START, sampleWeight } from '../../support/customers.js';
import { blobs, COVARIANCE_TYPES, mixtureStart, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../../support/expect.js';
import { MODELS } from '../../support/models.js';

const ALIKE = ROWS.map(([age, income, visits]) => [age / 10, income / 1e4, visits / 2]);
const BORDERS = [
  [0, 60],
  [60, 61],
  [61, 100],
  [100, 120],
];
const PARTIAL = MODELS.filter(({ Model }) => Model !== MeanShift);

async function inBatches(model, formOf = (rows) => rows) {
  for (const [first, end] of BORDERS) {
    await model.partialFit(await formOf(ALIKE.slice(first, end)), {
      sampleWeight: sampleWeight.slice(first, end),
    });
  }
  return model;
}

/** The oracle's covariances are whole matrices, whatever their type. */
const SHAPED = {
  full: (matrices) => matrices,
  tied: ([matrix]) => matrix,
  diag: (matrices) => matrices.map((matrix) => matrix.map((row, d) => row[d])),
  spherical: (matrices) => matrices.map(([[variance]]) => variance),
};

onEach(
  'partialFit, beside NumPy,',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-8 : 1e-3;
    for (const halfLife of isFloat64(backend) ? [Infinity, 80] : [80]) {
      const expected = ORACLE.batches[halfLife];
      const settled = { backend, halfLife, tol: 0, maxIter: isFloat64(backend) ? 301 : 40 };

      it(`moves centres with a halfLife of ${halfLife}`, async () => {
        for (const Model of [KMeans, FuzzyCMeans]) {
          const model = new Model({ ...settled, nClusters: 3, centersInit: ALIKE.slice(0, 3) });
          expectClose((await inBatches(model)).centers, expected[Model.name], tolerance);
        }
      });

      it(`updates mixtures with a halfLife of ${halfLife}`, async () => {
        for (const type of COVARIANCE_TYPES) {
          const start = mixtureStart(ALIKE.slice(0, 3), type);
          const model = await inBatches(
            new GaussianMixture({ ...settled, ...start, regCovar: 0.01 }),
          );
          const [weights, means, covariances] = expected[type];
          expectClose(
            [model.weights, model.means, model.covariances],
            [weights, means, SHAPED[type](covariances)],
            tolerance,
          );
        }
      });
    }
  },
  FAST,
);

describe('partialFit', () => {
  for (const { Model, started, points } of PARTIAL) {
    it(`of ${Model.name} takes streams, uploads and several devices`, async () => {
      const options = started(ALIKE.slice(0, 3));
      const expected = (await inBatches(new Model(options)))[points];
      const uploads = [];
      const uploaded = async (rows) => uploads[uploads.push(await upload(rows)) - 1];
      for (const { backend, formOf } of [
        { formOf: (rows) => () => [rows] },
        { formOf: uploaded },
        { backend: ['cpu', 'cpu'] },
      ]) {
        expectClose(
          (await inBatches(new Model({ ...options, backend }), formOf))[points],
          expected,
          1e-12,
        );
      }
      for (const data of uploads) data.dispose();
    });

    it(`of ${Model.name} goes on alike after a save, from a fit too`, async () => {
      const named = { standardize: true, halfLife: 50 };
      for (const [options, early, late] of [
        [{}, ROWS, ROWS],
        [named, CUSTOMERS, SHUFFLED],
      ]) {
        const model = await new Model({ ...started(START), ...options }).fit(
          early.slice(0, 60),
          quiet,
        );
        const { scaling } = model;
        for (const [first, end] of BORDERS.slice(1)) {
          const loaded = load(JSON.stringify(model));
          for (const one of [model, loaded]) await one.partialFit(late.slice(first, end));
          expect(JSON.stringify(loaded)).to.equal(JSON.stringify(model));
        }
        expect([model.scaling, model.warnings]).to.deep.equal([scaling, []]);
      }
    });

    it(`of ${Model.name} reports a batch, and keeps nothing of one that fails`, async () => {
      const model = await new Model({ ...started(START), standardize: true }).partialFit(ROWS);
      const before = JSON.stringify(model);
      const aborting = new AbortController();
      const onProgress = () => aborting.abort('enough');
      expect(
        await rejection(model.partialFit(START, { signal: aborting.signal, onProgress })),
      ).to.equal('enough');
      await expectRejection(model.partialFit([[1, 2]]), 'InputError', /fitted on 3 columns/);
      expect(JSON.stringify(model)).to.equal(before);
      const seen = [];
      await model.partialFit(START, {
        onProgress: async (at) => seen.push((await at.parameters())[points]),
      });
      expect(seen).to.deep.equal([model[points]]);
    });

    it(`of ${Model.name} keeps a cluster that has long had no rows`, async () => {
      const model = await new Model({ ...started([[0], [1e9]]), halfLife: 1e-3 }).fit([
        -1,
        1,
        1e9 - 1,
        1e9 + 1,
      ]);
      for (let batch = 0; batch < 3; batch++) await model.partialFit([4, 6]);
      expectClose(model[points], [[5], [1e9]], 1e-5);
      if (model.covariances) expectClose(model.covariances, [1, 1], 1e-4);
    });
  }

  it('gives one cluster on a sphere the direction of all its rows', async () => {
    const places = ALIKE.map(([a, b]) => [10 * a, 30 * b]);
    for (const Model of [KMeans, FuzzyCMeans]) {
      for (const metric of ['cosine', 'haversine']) {
        for (const first of [places.slice(0, 50), () => [places.slice(0, 50)]]) {
          const [model, whole] = [0, 1].map(() => new Model({ nClusters: 1, metric }));
          for (const batch of [first, places.slice(50, 90), places.slice(90)])
            await model.partialFit(batch);
          expectClose(model.centers, (await whole.fit(places)).centers, 1e-12);
        }
      }
    }
  });

  it('gives one cluster the means of all observed cells, however the gaps fall', async () => {
    const batches = [
      [
        [1, 10],
        [3, null],
      ],
      [[8, null]],
      [
        [4, 40],
        [null, 100],
      ],
      [[9, 50]],
    ];
    for (const Model of [KMeans, FuzzyCMeans]) {
      let model = new Model({ nClusters: 1, missing: 'marginalize' });
      for (const batch of batches)
        model = load(JSON.stringify(await model.partialFit(batch, quiet)));
      expectClose(model.centers, [[5, 50]], 1e-12);
    }
  });

  it('brings a mixture of separate groups with gaps near the fit of all rows', async () => {
    const rows = blobs({ rows: 2000, columns: 3, groups: 2, gap: 8 }).data.map((row, i) =>
      row.with(i % 3, i % 5 < 2 ? null : row[i % 3]),
    );
    for (const covarianceType of ['full', 'diag']) {
      const options = { nComponents: 2, covarianceType, missing: 'marginalize', standardize: true };
      const model = new GaussianMixture(options);
      for (let first = 0; first < 2000; first += 100)
        await model.partialFit(rows.slice(first, first + 100));
      const whole = await new GaussianMixture(options).fit(rows);
      expect(await model.score(rows)).to.be.closeTo(await whole.score(rows), 0.005);
    }
  });

  it("goes on from a search's best model, and describes the last batch", async () => {
    const { best: mixture } = await selectMixture([1, 2, 3], { nComponents: 1 });
    const { best: means } = await selectClusters([1, 2, 3], { nClusters: 1 });
    for (const model of [mixture, means]) await model.partialFit([10]);
    expectClose([mixture.means, means.centers, means.inertia, means.labels], [4, 4, 36, 0], 1e-12);
  });

  it('says what it assumes of given parameters', async () => {
    const means = await KMeans.fromParameters({ centers: [[0]] }).partialFit([101], quiet);
    expect([means.centers, means.warnings[0].code]).to.deep.equal([[[1]], 'fallback']);
    const given = { weights: [0.9, 0.1], means: [[0], [50]], covariances: [[[1]], [[1]]] };
    const { weights } = await GaussianMixture.fromParameters(given).partialFit([50], quiet);
    expectClose(weights, [180 / 201, 21 / 201], 1e-12);
  });

  it('refuses medians, and a halfLife that is no length', async () => {
    await expectRejection(
      new FuzzyCMeans({ metric: 'manhattan' }).partialFit(ROWS),
      'InputError',
      /medians/,
    );
    for (const halfLife of [0, -1, NaN, '5'])
      expectInputError(() => new KMeans({ halfLife }), /halfLife must be/);
  });
});
