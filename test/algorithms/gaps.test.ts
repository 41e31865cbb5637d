import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { Random } from '../../src/core/random.js';
import {
  adjustedRandScore,
  FuzzyCMeans,
  GaussianMixture,
  KMeans,
  load,
  MeanShift,
  selectClusters,
  selectMixture,
  silhouetteScore,
  upload,
} from '../../src/index.js';
import { FAST, isFloat64, onEach } from '../support/backends.js';
import { blobs, mixtureStart, quiet } from '../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../support/expect.js';
import { expectSameFit, type Fit, inChunks, sortedBlobs } from '../support/sources.js';

const expected = JSON.parse(readFileSync('test/fixtures/gaps/expected.json', 'utf8'));
const { rows, weights: sampleWeight, start } = expected;
const GAPS = { missing: 'marginalize' };
const STEPS = { ...GAPS, maxIter: expected.steps, tol: 0 };
const FIRST = rows.slice(0, 12);

function withGaps(data, share) {
  const random = new Random(2);
  return data.map((row) => row.map((value) => (random.uniform() < share ? NaN : value)));
}

onEach("numpy's fits with missing cells", (backend) => {
  const tolerance = isFloat64(backend) ? 1e-9 : 1e-4;

  for (const [type, known] of Object.entries(expected.mixtures)) {
    it(`a ${type} mixture`, async () => {
      const model = new GaussianMixture({ ...mixtureStart(start, type), ...STEPS, backend });
      await model.fit(rows, { sampleWeight });
      for (const name of ['weights', 'means', 'covariances', 'lowerBound']) {
        expectClose(model[name], known[name], tolerance);
      }
      const labels = known.probabilities.map((row) => row.indexOf(Math.max(...row)));
      expectClose(await model.scoreSamples(FIRST), known.densities, tolerance);
      expectClose(
        12 * (await model.score(FIRST)),
        known.densities.reduce((a, b) => a + b),
        tolerance,
      );
      expectClose((await model.predictProba(FIRST)).to2DArray(), known.probabilities, tolerance);
      expect([...(await model.predict(FIRST))]).to.deep.equal(labels);
      const loaded = load(JSON.stringify(model));
      expectClose(
        FIRST.map((row) => loaded.scoreOne(row)),
        known.densities,
        tolerance,
      );
      expect(FIRST.map((row) => loaded.predictOne(row))).to.deep.equal(labels);
    });
  }

  for (const [Model, known] of [
    [KMeans, expected.kMeans],
    [FuzzyCMeans, expected.cMeans],
  ]) {
    it(Model.name, async () => {
      const model = new Model({ nClusters: 3, centersInit: start, ...STEPS, backend });
      await model.fit(rows, { sampleWeight });
      expectClose(model.centers, known.centers, tolerance);
      expectClose(model.inertia ?? model.objective, known.objective, tolerance);
      expect([...model.labels]).to.deep.equal(known.labels);
      expect(rows.map((row) => model.predictOne(row))).to.deep.equal(known.labels);
      if (model.score)
        expectClose(await model.score(rows, { sampleWeight }), -known.objective, tolerance);
    });
  }
});

onEach(
  'rows with missing cells',
  (backend) => {
    const fitOn = (device, Model, options, data) =>
      new Model({ ...options, ...STEPS, backend: device }).fit(data, quiet);

    it('stay on the back end, for k-means and diagonal mixtures', async () => {
      const ran = new Set();
      async function watched(...given) {
        const resident = await backend.load(...given);
        const run = (pass, ...rest) => ran.add(pass.name) && resident.run(pass, ...rest);
        return Object.create(resident, { run: { value: run } });
      }
      const device = Object.create(backend, { load: { value: watched } });
      // Further iterations may run wholly on the device, where no pass is asked for.
      const options = { ...GAPS, nComponents: 3, covarianceType: 'diag', maxIter: 1 };
      await new GaussianMixture({ ...options, backend: device }).fit(rows, quiet);
      expect([...ran]).to.include.members(['lloyd', 'division', 'moments']);
    });

    it('go by their small columns where the one large column is missing', async () => {
      const { data, centers } = blobs({ rows: 300, columns: 3, groups: 3, gap: 3 });
      const stretched = ([first, ...others]) => [1e4 * first, ...others];
      const options = { nClusters: 3, centersInit: centers.map(stretched) };
      const table = withGaps(data.map(stretched), 0.2);
      const fit = async (device) => (await fitOn(device, KMeans, options, table)).centers;
      const small = (all) => all.map((center) => center.slice(1));
      expectClose(small(await fit(backend)), small(await fit('reference')), 1e-4);
    });

    it('give the exact fit where a fill lies a million deviations from a group', async () => {
      const far = (row, i) => row.map((value) => value && value + (i % 3 === 0 ? 1e6 : 0));
      const [data, centers] = [rows.map(far), start.map(far)];
      for (const [Model, options] of [
        [GaussianMixture, mixtureStart(centers, 'diag')],
        [KMeans, { nClusters: 3, centersInit: centers }],
      ]) {
        const [model, exact] = [
          await fitOn(backend, Model, options, data),
          await fitOn('reference', Model, options, data),
        ];
        expectSameFit(model, exact, 1e-9);
        expect(await model.predict(data)).to.deep.equal(await exact.predict(data));
      }
    });
  },
  FAST,
);

describe('missing cells', () => {
  const MODELS: [Fit[1], object][] = [
    [GaussianMixture, { nComponents: 4 }],
    [
      GaussianMixture,
      { nComponents: 4, covarianceType: 'diag', initParams: 'k-means++', nInit: 2 },
    ],
    [KMeans, { nClusters: 4 }],
    ...['euclidean', 'diagonal', 'manhattan'].map((metric) => [
      FuzzyCMeans,
      { nClusters: 4, metric },
    ]),
  ];
  const { data: whole } = blobs({ rows: 400, columns: 6, groups: 4, gap: 6 });
  const data = withGaps(whole, 0.2);
  const groups = whole.map((_, row) => row % 4);

  it('leave the groups to be found from every start', async () => {
    for (const [Model, options] of MODELS) {
      const model = new Model({ ...options, ...GAPS });
      expect(adjustedRandScore(await model.fitPredict(data), groups)).to.be.above(0.95);
      expect(model.warnings).to.deep.equal([]);
    }
    const mixtures = await selectMixture(data, {
      ...GAPS,
      nComponents: [3, 4, 5],
      covarianceType: 'diag',
    });
    expect(mixtures.best.means).to.have.length(4);
    const { best, results } = await selectClusters(data, {
      ...GAPS,
      nClusters: [2, 4, 6],
      nInit: 2,
    });
    expect(best.centers).to.have.length(4);
    expectClose(results[0].silhouette, await silhouetteScore(data, best.labels, GAPS), 1e-12);
  });

  it('change nothing where there are none', async () => {
    for (const [Model, options] of MODELS.slice(0, 4)) {
      expectSameFit(
        await new Model({ ...options, ...GAPS }).fit(whole),
        await new Model(options).fit(whole),
        0,
      );
    }
  });

  it("give scikit-learn's silhouette of its nan_euclidean distances", async () => {
    const labels = rows.map((_, row) => row % 3);
    expectClose(await silhouetteScore(rows, labels, GAPS), expected.silhouette, 1e-9);
  });

  it('keep densities in the units of the observed cells under standardize', async () => {
    const units = [1000, 0.1, 1, 30, 1, 7];
    const records = data.map((row) =>
      Object.fromEntries(
        row.map((value, d) => [`x${d}`, value * units[d]]).filter(([, value]) => value),
      ),
    );
    for (const covarianceType of ['full', 'diag']) {
      let objective;
      const model = new GaussianMixture({
        ...GAPS,
        nComponents: 4,
        covarianceType,
        standardize: true,
        tol: 1e-12,
      });
      await model.fit(records, { onProgress: (at) => (objective = at.objective) });
      const { weights, means, covariances, featureNames: columns } = model;
      const plain = GaussianMixture.fromParameters(
        { weights, means, covariances, covarianceType },
        { ...GAPS, columns },
      );
      const densities = await plain.scoreSamples(records);
      expectClose(await model.scoreSamples(records), densities, 1e-9);
      expectClose(
        records.map((record) => model.scoreOne(record)),
        densities,
        1e-9,
      );
      const score = await plain.score(records);
      expectClose(
        [await model.score(records), model.lowerBound, objective],
        [score, score, score],
        1e-9,
      );
      expectClose(model.scoreOne({}), 0, 1e-12);
      expectClose((await model.predictProba([{ x0: null }])).to1DArray(), weights, 1e-9);
    }
  });

  it('give one fit from a stream, an upload and several devices', async () => {
    const { data: flat, centers } = sortedBlobs(135_000);
    // The stream's first batch has gaps in one column, and its second is complete.
    for (let at = 0; at < 200_000; at += 14) flat.data[at] = NaN;
    const uploaded = await upload(flat, GAPS);
    const starts: typeof MODELS = [
      [GaussianMixture, mixtureStart(centers, 'diag')],
      [KMeans, { nClusters: 3, centersInit: centers }],
    ];
    for (const [Model, given] of starts) {
      const options = { ...given, ...STEPS, maxIter: 1 };
      const inMemory = await new Model(options).fit(flat);
      expectSameFit(await new Model(options).fit(inChunks(flat, 9000)), inMemory, 1e-9);
      expectSameFit(await new Model(options).fit(uploaded), inMemory, 1e-9);
      expectSameFit(
        await new Model({ ...options, backend: ['cpu', 'cpu'] }).fit(flat),
        inMemory,
        1e-9,
      );
    }
    await expectRejection(new KMeans().fit(uploaded), 'InputError', /missing: 'marginalize' too/);
    uploaded.dispose();
  });

  it('refill an empty cluster, and leave a centre where its rows say nothing', async () => {
    const few = [
      [0, NaN],
      [1, NaN],
      [10, 5],
      [11, 7],
      [30, NaN],
    ];
    const centersInit = [
      [0, 3],
      [10, 6],
      [-100, -100],
    ];
    const model = await new KMeans({ ...GAPS, nClusters: 3, centersInit }).fit(few, quiet);
    expectClose(
      model.centers,
      [
        [0.5, 3],
        [10.5, 6],
        [30, 6],
      ],
      1e-9,
    );
  });

  it('are refused where they make no sense', async () => {
    expectInputError(() => new MeanShift(GAPS), /no place to climb from/);
    expectInputError(() => new KMeans({ ...GAPS, metric: 'cosine' }), /needs every cell/);
    expectInputError(() => new FuzzyCMeans({ ...GAPS, metric: 'mahalanobis' }), /needs every cell/);
    expectInputError(() => new GaussianMixture({ ...GAPS, pipeline: 'staged' }), /need every cell/);
    const fit = (table, options) => new KMeans({ nClusters: 1, ...options }).fit(table);
    await expectRejection(fit(rows), 'InputError', /missing: 'marginalize'/);
    await expectRejection(
      fit(
        [
          [1, NaN],
          [2, Infinity],
        ],
        GAPS,
      ),
      'InputError',
      /Infinity at row 1, column 1/,
    );
    const empty = [
      { a: 1, b: null },
      { a: 2, b: null },
    ];
    await expectRejection(
      fit(empty, { ...GAPS, columns: ['a', 'b'] }),
      'InputError',
      /Column "b" has no value/,
    );
  });
});
