import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import {
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  MeanShift,
  selectMixture,
  upload,
} from '../../src/index.js';
import { FAST, isFloat64, onEach } from '../support/backends.js';
import { CUSTOMERS, KEYS, ORACLE, ROWS, START, sampleWeight } from '../support/customers.js';
import { COVARIANCE_TYPES, quiet } from '../support/data.js';
import { expectClose, expectInputError } from '../support/expect.js';
import { MODELS } from '../support/models.js';

const { standardized: EXPECTED } = ORACLE;
const FOUR_STEPS = { standardize: true, maxIter: 4, tol: 0 };
const mixtureOf = (covarianceType, options) =>
  new GaussianMixture({
    ...FOUR_STEPS,
    nComponents: 3,
    covarianceType,
    weightsInit: [1 / 3, 1 / 3, 1 / 3],
    meansInit: START,
    precisionsInit: EXPECTED[covarianceType].precisionsInit,
    ...options,
  });

onEach(
  'standardize, beside scikit-learn,',
  (backend) => {
    const tolerance = isFloat64(backend) ? 1e-9 : 1e-3;
    const given = { ...FOUR_STEPS, nClusters: 3, centersInit: START, backend };

    it('gives k-means, from memory, a stream, an upload and two devices', async () => {
      const { centers, inertia, labels, distances } = EXPECTED.KMeans;
      const uploaded = await upload(CUSTOMERS, { backend });
      const stream = () => [CUSTOMERS.slice(0, 50), CUSTOMERS.slice(50)];
      for (const [data, where] of [
        [ROWS],
        [stream],
        [uploaded],
        [ROWS, { backend: [backend, 'cpu'] }],
      ]) {
        const model = await new KMeans({ ...given, ...where }).fit(data, { sampleWeight });
        expectClose(Object.values(model.scaling), Object.values(EXPECTED.scaling), 1e-12);
        expectClose([model.centers, model.inertia], [centers, inertia], tolerance);
        expect(Array.from(await model.predict(data))).to.deep.equal(labels);
        expectClose((await model.transform(ROWS.slice(0, 5))).data, distances, tolerance);
      }
      uploaded.dispose();
    });

    it('gives c-means and mean shift', async () => {
      const fuzzy = await new FuzzyCMeans(given).fit(ROWS, { sampleWeight });
      expectClose(fuzzy.centers, EXPECTED.FuzzyCMeans.centers, tolerance);
      const flat = { standardize: true, kernel: 'flat', bandwidth: 1.2, seeds: START, backend };
      const { centers } = await new MeanShift(flat).fit(ROWS, { sampleWeight });
      expectClose(centers, EXPECTED.MeanShift.centers, tolerance);
    });

    for (const type of COVARIANCE_TYPES) {
      it(`gives a ${type} mixture in the data's units`, async () => {
        const { means, covariances, precisions, lowerBound, densities, bic } = EXPECTED[type];
        const model = await mixtureOf(type, { backend }).fit(CUSTOMERS, { sampleWeight });
        const five = CUSTOMERS.slice(0, 5);
        expectClose([model.means, model.lowerBound], [means, lowerBound], tolerance);
        expectClose(
          [model.covariances, model.precisions],
          [covariances, precisions],
          10 * tolerance,
          0,
        );
        expectClose(await model.scoreSamples(five), densities, tolerance);
        expectClose(
          five.map((row) => model.scoreOne(row)),
          densities,
          tolerance,
        );
        expectClose(await model.bic(CUSTOMERS, { sampleWeight }), bic, tolerance);
      });
    }
  },
  FAST,
);

describe('standardize', () => {
  it("leaves samples, conditionals and imputed cells in the data's units", async () => {
    const model = await mixtureOf('full').fit(CUSTOMERS);
    const { weights, means, covariances } = model;
    const plain = GaussianMixture.fromParameters({ weights, means, covariances });
    expectClose(model.sample(9).samples.data, plain.sample(9).samples.data, 1e-9);
    const [given, expected] = [model, plain].map((one) => one.conditional([1], [50_000]));
    expectClose([given.means, given.covariances], [expected.means, expected.covariances], 1e-9);
    expectClose(given.scoreOne({ visits: 5, age: 40 }), expected.scoreOne([40, 5]), 1e-9);
    const gaps = [[30.1, NaN, 7.3]];
    const { data } = await model.impute(gaps);
    expectClose(data, (await plain.impute(gaps)).data, 1e-9);
    expect([data[0], data[2]]).to.deep.equal([30.1, 7.3]);
  });

  it("shows progress, and selectMixture's criteria, in the data's units", async () => {
    let last;
    const onProgress = async (at) => (last = { ...at, ...(await at.parameters()) });
    const means = await new KMeans({ ...FOUR_STEPS, nClusters: 3 }).fit(ROWS, { onProgress });
    expect(last.centers).to.deep.equal(means.centers);
    await new MeanShift({ standardize: true, bandwidth: 1e-3 }).fit(START, { onProgress });
    expectClose(last.points, START, 1e-9);
    const { best, results } = await selectMixture(ROWS, {
      ...FOUR_STEPS,
      nComponents: 3,
      onProgress,
    });
    expectClose([last.means, last.objective], [best.means, best.lowerBound], 1e-12);
    expectClose(results[0].bic, await best.bic(ROWS), 1e-12);
  });

  it('only centres a constant column, and leaves the data as it was', async () => {
    const data = Float64Array.from(ROWS.flatMap(([age]) => [age, 0.1]));
    const before = data.slice();
    for (const { Model, sized, points } of MODELS) {
      const model = await new Model({ ...sized(KEYS), standardize: true }).fit(
        { data, columns: 2 },
        quiet,
      );
      expect([model.scaling.scale[1], model[points][0][1]]).to.deep.equal([1, 0.1]);
    }
    expect(data).to.deep.equal(before);
  });

  it('comes before cosine, and does not go with haversine', async () => {
    const cosine = { metric: 'cosine', nClusters: 3, maxIter: 2, tol: 0 };
    const model = await new KMeans({ ...cosine, standardize: true, centersInit: START }).fit(ROWS);
    const { mean, scale } = model.scaling;
    const scaled = (rows) => rows.map((row) => row.map((x, d) => (x - mean[d]) / scale[d]));
    const plain = await new KMeans({ ...cosine, centersInit: scaled(START) }).fit(scaled(ROWS));
    expectClose(scaled(model.centers), plain.centers, 1e-12);
    expectInputError(() => new KMeans({ metric: 'haversine', standardize: true }), /degrees/);
  });
});

describe('the warning unscaled', () => {
  const messagesOf = async (model, data) =>
    (await model.fit(data, quiet)).warnings
      .filter(({ code }) => code === 'unscaled')
      .map(({ message }) => message);
  const town = ROWS.map(([age, income]) => ({ north: 52 + age / 3e4, east: 13 + income / 2e7 }));

  it('names a column that dwarfs the others, unless the model sees to that', async () => {
    for (const { Model, sized } of MODELS) {
      const [message] = await messagesOf(new Model(sized(KEYS)), CUSTOMERS);
      expect(message).to.match(/Column "income" .* set standardize/);
      expect(
        await messagesOf(new Model({ ...sized(KEYS), standardize: true }), CUSTOMERS),
      ).to.deep.equal([]);
    }
    expect(await messagesOf(new FuzzyCMeans({ metric: 'diagonal' }), CUSTOMERS)).to.deep.equal([]);
    const { best } = await selectMixture(ROWS, { nComponents: 2, ...quiet });
    expect(best.warnings.at(-1).message).to.match(/^Column 1 /);
  });

  it('sees an age beside two sums of money', async () => {
    const data = ROWS.map(([age, income]) => ({ age, income, debt: (7 * income) % 9000 }));
    const [message] = await messagesOf(new KMeans({ nClusters: 2 }), data);
    expect(message).to.match(/Column "income"/);
  });

  it('takes a column that only rounding varies for a constant, as standardize does', async () => {
    const data = ROWS.map(([age], row) => [age, row % 2 ? 0.1 + 0.2 : 0.3]);
    const constant = ROWS.map(([age]) => [age, 0.3]);
    const model = new KMeans({ nClusters: 2, standardize: true });
    expect(await model.fitPredict(constant)).to.deep.equal(await model.fitPredict(data));
    expect(model.scaling.scale[1]).to.equal(1);
    for (const standardize of [false, true]) {
      expect(await messagesOf(new GaussianMixture({ standardize }), data)).to.deep.equal([]);
    }
  });

  it('names a column that regCovar swamps', async () => {
    const [message] = await messagesOf(new GaussianMixture(), town);
    expect(message).to.match(/Column "east" .* Lower regCovar, or set standardize/);
    for (const remedy of [{ standardize: true }, { regCovar: 1e-12 }]) {
      expect(await messagesOf(new GaussianMixture(remedy), town)).to.deep.equal([]);
    }
  });

  it('is not given for iris, pixels or a constant column', async () => {
    const table = (name) =>
      readFileSync(`test/fixtures/cases/data/${name}.csv`, 'utf8')
        .trim()
        .split('\n')
        .slice(1)
        .map((line) => line.split(',').map(Number));
    const redRamp = {
      data: Uint8ClampedArray.from({ length: 1024 }, (_, i) => (i % 4 ? i % 3 : i / 4)),
      width: 16,
      height: 16,
    };
    for (const data of [table('iris'), table('china'), redRamp, ROWS.map(([age]) => [age, 1])]) {
      expect(await messagesOf(new GaussianMixture(), data)).to.deep.equal([]);
    }
  });
});
