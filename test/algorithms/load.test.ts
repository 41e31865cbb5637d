import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import * as v from 'valibot';
import {
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  load,
  MeanShift,
  WordAligner,
} from '../../src/index.js';
import { CUSTOMERS, KEYS, ORACLE, ROWS, SHUFFLED, START } from '../support/customers.js';
import { quiet } from '../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../support/expect.js';
import { MODELS } from '../support/models.js';

const FIRST = { GaussianMixture: 'GaussianMixture-full', FuzzyCMeans: 'FuzzyCMeans-diagonal' };
const { scaling } = ORACLE.standardized;
const scaled = (rows) =>
  rows.map((row) => row.map((x, d) => (x - scaling.mean[d]) / scaling.scale[d]));

describe('load', () => {
  it("keeps the command line's choice of columns for a new fit", async () => {
    const model = await new KMeans({ nClusters: 2 }).fit(ROWS, quiet);
    const loaded = await load({ model: model.toJSON(), columns: KEYS }).fit(SHUFFLED, quiet);
    expect([loaded.featureNames, loaded.centers]).to.deep.equal([KEYS, model.centers]);
  });

  for (const { Model, sized, started, points } of MODELS) {
    it(`opens a ${Model.name} as text, bytes or parsed, with its names and scaling`, async () => {
      const model = await new Model({ ...sized(KEYS), standardize: true }).fit(CUSTOMERS, quiet);
      const text = JSON.stringify(model);
      const bytes = [
        Buffer.from(text),
        Buffer.from(`\ufeff${text}`, 'utf16le'),
        new TextEncoder().encode(text).buffer,
      ];
      for (const saved of [text, JSON.parse(text), model, ...bytes]) {
        for (const loaded of [load(saved), Model.load(saved)]) {
          expect(loaded).to.be.instanceOf(Model);
          expect([JSON.stringify(loaded), loaded[points]]).to.deep.equal([text, model[points]]);
          expect(await loaded.predict(SHUFFLED)).to.deep.equal(await model.predict(ROWS));
        }
      }
    });

    it(`opens a ${Model.name} as the command line wraps it`, async () => {
      const model = await new Model(started(scaled(START))).fit(scaled(ROWS), quiet);
      const loaded = load(JSON.stringify({ model, columns: KEYS, scaling, rows: { fitted: 120 } }));
      expectClose(scaled(loaded[points]), model[points], 1e-12);
      const labels = await model.predict(scaled(ROWS));
      expect(await load(JSON.stringify(loaded)).predict(SHUFFLED)).to.deep.equal(labels);
      expect(load({ model: model.toJSON(), columns: KEYS, scaling: null }).scaling).to.equal(
        undefined,
      );
    });

    it(`finds a ${Model.name} that uses nothing new saved with the fields of version 1`, async () => {
      const model = await new Model(sized(KEYS)).fit(ROWS, quiet);
      const saved = model.toJSON();
      const first = JSON.parse(
        readFileSync(`test/fixtures/saved/1/${FIRST[Model.name] ?? Model.name}.json`, 'utf8'),
      );
      expect(model.warnings.map(({ code }) => code)).to.include('unscaled');
      expect(saved.fit.warnings.map(({ code }) => code)).to.not.include('unscaled');
      expect(saved).to.have.all.keys(Object.keys(first)).and.include({ version: 1 });
      for (const part of ['options', 'fit', 'parameters']) {
        // This is how the release reads them, before it refuses a key that it does not know.
        const read = v.parse(v.looseObject({}), saved[part]);
        expect(first[part], part).to.include.keys(Object.keys(read));
      }
    });
  }

  it('opens an aligner', async () => {
    const bytes = (
      await new WordAligner().fit(
        [['a b', 'x y']].map((pair) => pair.map((side) => side.split(' '))),
      )
    ).save();
    expect(load(bytes).save()).to.deep.equal(bytes);
    expectInputError(() => KMeans.load(bytes), /It is a WordAligner/);
  });

  it('goes on with warmStart, in the saved columns and scaling', async () => {
    for (const { Model, started, points } of MODELS.filter((one) => one.Model !== MeanShift)) {
      const steps = (maxIter) =>
        new Model({ ...started(START), standardize: true, maxIter, tol: 0 }).fit(CUSTOMERS);
      const half = await steps(2);
      const loaded = load(JSON.stringify(half), { warmStart: true });
      expectClose((await loaded.fit(SHUFFLED))[points], (await steps(4))[points], 1e-12);
      expect((await loaded.fit(SHUFFLED.slice(0, 40), quiet)).scaling).to.deep.equal(half.scaling);
      await expectRejection(loaded.fit([[1], [2], [3]]), 'InputError', /warmStart .* 3 columns/);
    }
  });

  it('says what is wrong with anything else', async () => {
    const model = (await new MeanShift().fit(START, quiet)).toJSON();
    const refuses = (saved, message, options) =>
      expectInputError(() => load(saved, options), message);
    for (const saved of [null, 3, {}, [], '{', new Uint8Array(3)])
      refuses(saved, /^load cannot read/);
    refuses({ ...model, algorithm: 'constructor' }, /"constructor", is unknown/);
    refuses({ format: 'gpu-em checkpoint' }, /--resume/);
    refuses({ model, columns: ['a'] }, /3 entries each/);
    refuses({ model, scaling: { mean: [0, 0, 0], scale: [1, 0, 1] } }, /scaling.scale.1/);
    refuses({ ...model, featureNames: KEYS, version: 3 }, /newer gpu-em/);
    refuses(model, /no warmStart/, { warmStart: true });
  });
});

describe('fromParameters', () => {
  for (const Model of [KMeans, FuzzyCMeans]) {
    it(`gives a ${Model.name} that predicts, is saved, and goes on like the fitted one`, async () => {
      const options = { columns: KEYS, maxIter: 2, tol: 0 };
      const steps = (maxIter) =>
        new Model({ ...options, maxIter, nClusters: 3, centersInit: START, standardize: true }).fit(
          ROWS,
        );
      const { centers, scaling: own, labels } = await steps(2);
      const given = Model.fromParameters(
        { centers, scaling: own },
        { ...options, warmStart: true },
      );
      const loaded = load(JSON.stringify(given));
      expect(await loaded.predict(SHUFFLED)).to.deep.equal(labels);
      expectClose((await loaded.fit(ROWS)).centers, (await steps(4)).centers, 1e-12);
    });
  }

  it('takes the metrics that need no rows', () => {
    const nearest = (metric, centers, row) =>
      FuzzyCMeans.fromParameters({ centers }, { metric }).predictOne(row);
    expect(
      ['euclidean', 'manhattan'].map((metric) =>
        nearest(
          metric,
          [
            [2, 2],
            [3, 0],
          ],
          [0, 0],
        ),
      ),
    ).to.deep.equal([0, 1]);
    expect(
      nearest(
        'cosine',
        [
          [1, 1],
          [9, 0],
        ],
        [1, 0.1],
      ),
    ).to.equal(1);
    expect(
      nearest(
        'haversine',
        [
          [0, 170],
          [0, -179],
        ],
        [0, 179],
      ),
    ).to.equal(1);
    expectInputError(() => nearest('mahalanobis', START, ROWS[0]), /learned from rows/);
  });

  it('gives a mixture its names and scaling', async () => {
    const fitted = await new GaussianMixture({
      nComponents: 2,
      covarianceType: 'spherical',
      standardize: true,
    }).fit(ROWS);
    const { weights, means, covariances } = fitted;
    const parameters = {
      weights,
      means,
      covariances,
      covarianceType: 'spherical',
      scaling: fitted.scaling,
    };
    const given = GaussianMixture.fromParameters(parameters, { columns: KEYS });
    expectClose(given.scoreOne(SHUFFLED[0]), fitted.scoreOne(ROWS[0]), 1e-12);
  });

  it('refuses what does not fit together', () => {
    const refuses = (parameters, options, message) =>
      expectInputError(() => KMeans.fromParameters(parameters, options), message);
    refuses({ centers: [] }, {}, /centers is empty/);
    refuses({ centers: [[1, 2], [3]] }, {}, /centers\[1\] has 1 item/);
    refuses({ centers: START }, { columns: ['age'] }, /3 entries each/);
    refuses({ centers: START }, { standardize: true }, /Give scaling/);
  });
});
