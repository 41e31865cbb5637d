import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { FuzzyCMeans, GaussianMixture, KMeans, MeanShift } from '../../../src/index.js';
import { blobs, COVARIANCE_TYPES, quiet } from '../../support/data.js';
import { expectClose, expectInputError } from '../../support/expect.js';
import { randomMixture } from '../../support/mixtures.js';
import { MODELS } from '../../support/models.js';

const backend = 'cpu';

/** Columns of unlike scales that depend on each other, so that every metric gives other labels. */
function skewed(options) {
  return blobs({ groups: 4, ...options }).data.map((row) =>
    row.map((value, d) => (d + 1) * value + d * row[0]),
  );
}

async function agreedLabels(model, rows) {
  const labels = rows.map((row) => model.predictOne(row));
  expect(labels).to.deep.equal(Array.from(await model.predict(rows)));
  expect(new Set(labels).size).to.be.above(1);
  return labels;
}

describe('one row at once', () => {
  for (const columns of [1, 3, 8, 11]) {
    const data = skewed({ rows: 300, columns });
    const rows = [...data, ...skewed({ rows: 200, columns, groups: 200, seed: 2 })];

    for (const covarianceType of COVARIANCE_TYPES) {
      it(`agrees with a ${covarianceType} mixture's methods in ${columns} columns`, async () => {
        const model = new GaussianMixture({ nComponents: 4, covarianceType, backend });
        await model.fit(data, quiet);
        const all = [...rows, ...[1e3, -1e6, 1e100].map((far) => data[0].map(() => far))];
        await agreedLabels(model, all.slice(0, -1));
        const scores = all.map((row) => model.scoreOne(row));
        expectClose(scores, await model.scoreSamples(all), 1e-12);
      });
    }

    it(`agrees with k-means, and c-means in every metric, in ${columns} columns`, async () => {
      await agreedLabels(await new KMeans({ nClusters: 5, backend }).fit(data, quiet), rows);
      for (const metric of ['euclidean', 'diagonal', 'mahalanobis', 'manhattan']) {
        const model = await new FuzzyCMeans({ nClusters: 5, metric, backend }).fit(data, quiet);
        await agreedLabels(model, rows);
      }
    });
  }

  for (const predictBy of ['nearest', 'basin']) {
    for (const clusterAll of [true, false]) {
      it(`agrees with mean shift by ${predictBy}, with clusterAll ${clusterAll}`, async () => {
        const data = skewed({ rows: 400, columns: 2 });
        const model = new MeanShift({ bandwidth: 1.2, predictBy, clusterAll, backend });
        const labels = await agreedLabels(await model.fit(data, quiet), data);
        expect(labels.includes(-1)).to.equal(predictBy === 'basin' && !clusterAll);
      });
    }
  }

  it('gives the density of the formula, the first of equals, and nothing to a weight of 0', () => {
    const model = GaussianMixture.fromParameters({
      covarianceType: 'spherical',
      weights: [0, 0.5, 0.5],
      means: [[0], [-1], [1]],
      covariances: [1, 1, 1],
    });
    expect(model.predictOne([0])).to.equal(1);
    expectClose(model.scoreOne([0]), -0.5 - 0.5 * Math.log(2 * Math.PI), 1e-14);
  });

  it('serves mixtures of any size in turn, and the same without WebAssembly', async () => {
    const sizes = [
      [3, 5],
      [40, 30],
      [2, 2],
      [17, 256],
    ];
    const models = sizes.map(([count, columns]) =>
      GaussianMixture.fromParameters(randomMixture('full', { count, columns }), { backend }),
    );
    for (const model of [...models, ...models]) {
      const [row] = model.sample().samples.to2DArray();
      expectClose([model.scoreOne(row)], await model.scoreSamples([row]), 1e-12);
    }
    const script = `delete globalThis.WebAssembly;
      const model = require('gpu-em').GaussianMixture.load(process.argv[1]);
      console.log(model.scoreOne([1, 2, 3, 4, 5]));`;
    const plain = execFileSync(process.execPath, ['--eval', script, JSON.stringify(models[0])]);
    expectClose(Number(plain), models[0].scoreOne([1, 2, 3, 4, 5]), 1e-12);
  });

  for (const { Model, started } of MODELS) {
    describe(Model.name, () => {
      const { data, centers } = blobs({ rows: 60, columns: 2, groups: 3, gap: 20 });
      const methods = ['predictOne', 'scoreOne'].filter((name) => name in Model.prototype);
      let model;
      before(async () => {
        model = await new Model({ ...started(centers), backend }).fit(data, quiet);
      });

      it('takes typed arrays, leaves the row alone, and works when loaded', () => {
        const loaded = Model.load(JSON.stringify(model));
        for (const method of methods) {
          for (const center of centers) {
            const row = Object.freeze(center.map(Math.round));
            const forms = [Float64Array, Float32Array, Int16Array].map((Type) => Type.from(row));
            for (const form of [...forms, BigInt64Array.from(row, BigInt)]) {
              expectClose(loaded[method](form), model[method](row), 1e-12);
            }
          }
        }
      });

      it('says what is wrong with a row', () => {
        for (const [row, message] of [
          [undefined, /row is undefined. Pass an array .* of 2 numbers/],
          ['12', /row is the string "12"/],
          [{ x: 1, y: 2 }, /row is an object/],
          [[], /fitted on 2 columns, but the row has 0/],
          [[1, 2, 3], /fitted on 2 columns, but the row has 3/],
          [[[1, 2]], /array of rows/],
          [data.slice(0, 2), /array of rows/],
          [[1, NaN], /NaN at column 1/],
          [[null, 1], /null at column 0/],
          [[1, '2'], /the string "2" at column 1/],
          [Float32Array.of(Infinity, 1), /Infinity at column 0/],
          [[1, 1e101], /1e\+101 at column 1.*Rescale/],
        ]) {
          for (const method of methods) expectInputError(() => model[method](row), message);
        }
      });

      it('needs a fit', () => {
        for (const method of methods) {
          expect(() => new Model()[method]([1, 2]))
            .to.throw(/not fitted/)
            .with.property('name', 'NotFittedError');
        }
      });
    });
  }
});
