import { expect } from 'chai';
import { estimateBandwidth, KMeans, silhouetteScore, upload } from '../../src/index.js';
import { onEach } from '../support/backends.js';
import { expectClose, expectRejection } from '../support/expect.js';
import { imageOf } from '../support/images.js';
import { MODELS } from '../support/models.js';

/** Reds and blues of every alpha, among transparent pixels of other colours. */
const RUNS = Array.from({ length: 60 }, (_, i) => {
  const [a, b, c] = [i % 7, i % 5, i % 4];
  if (i % 3 === 0) return [1, 4 * i, 200, 240 - 4 * i, 0];
  return i % 3 === 1 ? [1, 200 + a, b, c, 255 - 4 * i] : [1, a, b, 200 + c, 4 * i];
});
const LOGO = imageOf(...RUNS);
const ROWS = RUNS.map((run) => run.slice(1, 4));
const ALPHAS = { sampleWeight: RUNS.map((run) => run[4] / 255) };
const START = [
  [200, 0, 0],
  [0, 0, 200],
];

const PER_ROW = ['predict', 'predictProba', 'scoreSamples', 'transform', 'memberships'];

const meanOf = async (data, options, more) =>
  (await new KMeans({ nClusters: 1, ...more }).fit(data, options)).centers[0];

onEach('a picture', (backend) => {
  for (const { Model, started, points } of MODELS) {
    it(`weighs each pixel by its alpha in ${Model.name}, and still labels them all`, async () => {
      const options = { ...started(START), ...(Model.name === 'MeanShift' && { bandwidth: 20 }) };
      const [model, expected] = [
        new Model({ ...options, backend }),
        new Model({ ...options, backend }),
      ];
      expect(await model.fitPredict(LOGO)).to.deep.equal(
        await expected.fitPredict(ROWS, { ...ALPHAS, onWarning() {} }),
      );
      expect(model[points]).to.deep.equal(expected[points]);

      const uploaded = await upload(LOGO, { backend });
      for (const method of PER_ROW.filter((name) => typeof model[name] === 'function')) {
        const resultOf = (data) => model[method](data).then((result) => result.data ?? result);
        for (const data of [LOGO, uploaded, () => [LOGO]]) {
          expectClose(await resultOf(data), await resultOf(ROWS), 1e-4);
        }
      }
      uploaded.dispose();
    });
  }
});

describe("a picture's alpha", () => {
  const FAINT = imageOf([1, 0, 0, 0, 0], [1, 60, 0, 0], [1, 0, 0, 60, 51]);
  const CLEAR = imageOf([1, 0, 0, 0, 0], [1, 60, 0, 0, 0]);
  const FORMS = { itself: (image) => image, uploaded: upload, streamed: (image) => () => [image] };

  for (const [name, formOf] of Object.entries(FORMS)) {
    it(`counts unless sampleWeight replaces it, or all of it is 0: ${name}`, async () => {
      const [faint, clear] = [await formOf(FAINT), await formOf(CLEAR)];
      expectClose(await meanOf(faint), [50, 0, 10], 1e-12);
      expectClose(await meanOf(faint, {}, { standardize: true }), [50, 0, 10], 1e-12);
      expectClose(await meanOf(faint, { sampleWeight: [1, 1, 1] }), [20, 0, 20], 1e-12);
      expectClose(await meanOf(clear), [30, 0, 0], 1e-12);
    });
  }

  it('counts over a whole stream, in which a batch may be wholly transparent', async () => {
    const clear = { data: new Uint8Array(4 * 140_000), width: 140_000, height: 1 };
    const stream = () => [[[0, 12, 0]], clear, clear, FAINT, [[0, 10, 0]]];
    const model = await new KMeans({ nClusters: 1 }).fit(stream);
    expectClose(model.centers[0], [60 / 3.2, 22 / 3.2, 12 / 3.2], 1e-12);
    const two = KMeans.fromParameters({
      centers: [
        [255, 255, 255],
        [0, 0, 0],
      ],
    });
    expect(new Set(await two.predict(stream))).to.deep.equal(new Set([1]));
  });

  it('counts in partialFit, scores and bandwidths', async () => {
    const model = await new KMeans({ nClusters: 1 }).partialFit([[0, 22, 0]]);
    await model.partialFit(FAINT);
    expectClose(model.centers[0], [60 / 2.2, 10, 12 / 2.2], 1e-12);
    expect(await model.score(LOGO)).to.equal(await model.score(ROWS, ALPHAS));
    const labels = RUNS.map((_, i) => i % 3);
    expect(await silhouetteScore(LOGO, labels)).to.equal(
      await silhouetteScore(ROWS, labels, ALPHAS),
    );
    expect(await estimateBandwidth(LOGO)).to.equal(await estimateBandwidth(ROWS, ALPHAS));
  });

  it('is named when too few pixels are visible', () =>
    expectRejection(
      new KMeans({ nClusters: 3 }).fit(FAINT),
      'InputError',
      /only 2 rows .* alpha above 0/,
    ));
});
