import { expect } from 'chai';
import { Matrix } from 'ml-matrix';
import { FuzzyCMeans, GaussianMixture, KMeans, MeanShift, selectMixture } from '../../src/index.js';
import { onEach } from '../support/backends.js';
import { blobs, quiet } from '../support/data.js';
import { expectClose, expectRejection, rejection } from '../support/expect.js';
import { everyFit, expectSameFit, inChunks, SEEDED_FITS, sortedBlobs } from '../support/sources.js';

const BATCH = 2 ** 17;
const ROWS = 150_000;
const { data, centers } = sortedBlobs(ROWS);
const small = blobs({ rows: 90, columns: 2, groups: 3 }).data;
const kMeans = (options) => new KMeans({ nClusters: 3, maxIter: 2, tol: 0, ...options });

describe('a stream of several batches', () => {
  const sampleWeight = Float64Array.from({ length: ROWS }, (_, i) => i % 4);

  for (const [title, Model, options] of [...everyFit(centers), ...SEEDED_FITS]) {
    it(`gives the in-memory result for ${title}`, async () => {
      const fit = (rows) =>
        new Model({ ...options, backend: 'cpu' }).fit(rows, { sampleWeight, ...quiet });
      expectSameFit(await fit(inChunks(data, 10_007)), await fit(data), 1e-10);
    });
  }

  it('gives the same bits however it is chunked', async () => {
    const saved = async (size) => JSON.stringify(await kMeans().fit(inChunks(data, size)));
    expect(await saved(ROWS)).to.equal(await saved(77));
  });

  it('labels, predicts and scores as in memory', async () => {
    const stream = inChunks(data, 5000);
    const model = await kMeans().fit(stream);
    const labels = await model.predict(data);
    expectClose([model.labels, await model.predict(stream)], [labels, labels], 0);
    expectClose((await model.transform(stream)).data, (await model.transform(data)).data, 0);
    expectClose(await model.score(stream), await model.score(data), 1e-12);
    const mixture = new GaussianMixture({ nComponents: 3, meansInit: centers });
    expectClose(await mixture.fitPredict(stream), await mixture.predict(data), 0);
    expectClose(await mixture.bic(stream), await mixture.bic(data), 1e-12);
  });

  it('moves the copies of a founder together, whichever batches hold them', async () => {
    const values = new Float32Array(BATCH + 3).map((_, i) => i % 2);
    values.set([-50, 50, 50], 0);
    values.set([50, -50, -50], BATCH);
    const options = { nClusters: 2, centersInit: [[0], [1000]], maxIter: 1 };
    const model = await kMeans(options).fit(() => [values]);
    expectClose(model.centers, [[(BATCH / 2 - 1 + 150) / BATCH], [-50]], 1e-12);
  });

  it('keeps no labels past its limit, but fitPredict gives them', async () => {
    const chunk = Float32Array.from({ length: 2 ** 20 + 1 }, (_, i) => i % 2);
    const model = kMeans({ nClusters: 2, centersInit: [[0], [1]], maxIter: 1, backend: 'cpu' });
    const labels = await model.fitPredict(() => [chunk, chunk, chunk, chunk]);
    expect([labels.length, labels.at(-2), labels.at(-1)]).to.deep.equal([2 ** 22 + 4, 1, 0]);
    expect(() => model.labels).to.throw(/stream of over 4194304 rows. Use predict/);
  });

  it('names the place of a bad value in the whole stream', async () => {
    const bad = { ...data, data: data.data.slice() };
    bad.data[2 * 140_001 + 1] = NaN;
    const fit = kMeans().fit(inChunks(bad, 999));
    await expectRejection(fit, 'InputError', /NaN at row 140001, column 1/);
  });
});

onEach(
  'a stream',
  (backend) => {
    afterEach(() => expect(backend.gpu.pool.heldFloats).to.equal(0));

    it('fits and labels beside a batch of no weight', async () => {
      const sampleWeight = Float64Array.from({ length: ROWS }, (_, i) => Number(i < BATCH));
      const options = { centersInit: centers, maxIter: 1 };
      const model = await kMeans({ ...options, backend }).fit(inChunks(data, 9999), {
        sampleWeight,
      });
      const expected = await kMeans(options).fit(data, { sampleWeight });
      expectSameFit(model, expected, 1e-5);
      expectClose(model.labels.subarray(-100), expected.labels.subarray(-100), 0);
      expect(model.backend).to.equal(backend.name);
    });

    it('keeps groups apart beside an outlier in another batch', async () => {
      const values = new Float64Array(BATCH + 500).map((_, i) => 10 * (i % 2) + (i % 3) - 1);
      values[BATCH + 7] = 1e15;
      const options = { centersInit: [[1], [9], [1e15]], maxIter: 1, backend };
      expectClose((await kMeans(options).fit(() => [values])).centers, [0, 10, 1e15], 1e-3);
    });
  },
  ['headlessgl', 'webgpu'],
);

describe("a stream's source", () => {
  it('may be async, and mix empty chunks with every form of data', async () => {
    const part = (first) => small.slice(first, first + 20);
    async function* chunks() {
      yield* [[], part(0), { data: new Float32Array(0), columns: 2 }, new Matrix(part(20))];
      yield part(40).map((row) => Float64Array.from(row));
      yield* [new Matrix(0, 2), { data: small.slice(60).flat(), columns: 2 }];
    }
    const expected = JSON.stringify(await kMeans().fit(small));
    for (const stream of [chunks, async () => chunks(), () => [Promise.resolve(small)]]) {
      expect(JSON.stringify(await kMeans().fit(stream))).to.equal(expected);
    }
  });

  it('may refill one buffer, a row at a time', async () => {
    const chunk = { data: new Float64Array(2), columns: 2 };
    function* chunks() {
      for (const row of small) {
        chunk.data.set(row);
        yield chunk;
      }
    }
    expectSameFit(await kMeans().fit(chunks), await kMeans().fit(small), 0);
  });

  const changing = (later) => {
    let calls = 0;
    return () => [calls++ < 2 ? small : later];
  };
  const once = [small].values();
  const REFUSED: [string, unknown, RegExp][] = [
    ['that loses a row', changing(small.slice(1)), /had 90 rows, and now has 89/],
    ['that gains a row', changing([...small, [1, 2]]), /had 90 rows, and now has more/],
    ['that changes a value', changing(small.with(40, [0, small[40][1]])), /rows 0 to 89/],
    ['that changes its order', changing(small.toReversed()), /same order/],
    ['that gains a column', changing(small.map((row) => [...row, 0])), /earlier rows had 2/],
    ['that is not fresh', () => once, /now has 0.*new iterator/],
    ['that is empty', () => [[]], /stream is empty/],
    ['that gives no iterable', () => 5, /returned 5/],
    ['that is no function', [small].values(), /Pass a function/],
    ['with a chunk that is no data', () => [small, 'a,b'], /chunk at row 90: .*string "a,b"/],
    ['with a ragged row', () => [small, [[1, 2], [3]]], /Row 91 .* but row 90 has 2/],
    ['with a chunk of other columns', () => [small, [[1, 2, 3]]], /Row 90 .* has 3 values/],
    ['with a string', () => [small, [[1, '2']]], /at row 90, column 1/],
  ];
  for (const [title, stream, message] of REFUSED) {
    it(`is refused as one ${title}`, () =>
      expectRejection(kMeans().fit(stream), 'InputError', message));
  }

  it('serves selectMixture, which does not blame a candidate for its changes', async () => {
    const options = { nComponents: [1, 3], covarianceType: ['diag'] };
    const { results } = await selectMixture(() => [small], options);
    expect(results).to.deep.equal((await selectMixture(small, options)).results);
    await expectRejection(
      selectMixture(changing([]), options),
      'InputError',
      /^The stream changed/,
    );
  });

  it('needs one weight for each row, and some weight', async () => {
    const fit = (length, weight) =>
      kMeans().fit(() => [small], { sampleWeight: Array(length).fill(weight) });
    await expectRejection(fit(89, 1), 'InputError', /89 values, but the stream has more/);
    await expectRejection(fit(91, 1), 'InputError', /91 values, but the data has 90/);
    await expectRejection(fit(90, 0), 'InputError', /Every sampleWeight is 0/);
  });

  it('is not read by a fit that needs all rows in memory', async () => {
    for (const model of [new MeanShift(), new FuzzyCMeans({ metric: 'manhattan' })]) {
      const fit = model.fit(() => expect.fail('read'));
      await expectRejection(fit, 'InputError', /(MeanShift|'manhattan') needs all rows in memory/);
    }
  });

  it('is closed after an error or an abort, and its own errors pass through', async () => {
    const controller = new AbortController();
    const thrown = new Error('mine');
    let closed = 0;
    const stream = (second) =>
      async function* () {
        try {
          yield* [small, second(), small];
        } finally {
          await new Promise((resolve) => setImmediate(resolve));
          closed++;
        }
      };
    await expectRejection(kMeans().fit(stream(() => [[null, 1]])), 'InputError', /null/);
    expect(closed).to.equal(1);
    const aborting = stream(() => controller.abort(thrown) ?? small);
    expect(await rejection(kMeans().fit(aborting, { signal: controller.signal }))).to.equal(thrown);
    await new Promise((resolve) => setTimeout(resolve, 10));
    expect(closed).to.equal(2);
    expect(await rejection(kMeans().fit(stream(() => Promise.reject(thrown))))).to.equal(thrown);
  });

  it('cannot hold up an abort by stalling', async () => {
    const controller = new AbortController();
    async function* stalled() {
      yield small;
      await new Promise(() => setTimeout(() => controller.abort()));
    }
    const error = await rejection(kMeans().fit(stalled, { signal: controller.signal }));
    expect(error.name).to.equal('AbortError');
  });
});
