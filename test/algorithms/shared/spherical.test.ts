import { expect } from 'chai';
import { FuzzyCMeans, KMeans, MeanShift, upload } from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { blobs, flatBlobs, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../../support/expect.js';
import * as textbook from '../../support/textbook-sphere.js';

const { cosineDistance, kilometres, nearestOf } = textbook;
const twice = (step, start) => step(step(start));
const weightedSum = (weights, values) =>
  values.reduce((sum, value, i) => sum + weights[i] * value, 0);

/** Three directions, at lengths from a thousandth to a thousand. */
const made = blobs({ rows: 90, columns: 5, groups: 3 });
const rows = made.data.map((row, i) => row.map((value) => value * 10 ** ((i % 7) - 3)));
const start = made.centers;
const sampleWeight = rows.map((_, i) => i % 4);
const cosine = { metric: 'cosine', maxIter: 2, tol: 0 };

/** Fiji lies on the date line. The second group rings the North Pole, and the third is one town. */
const PLACES = [
  [-17, 179.5],
  [-17.2, -179.6],
  [-16.6, 179.9],
  [-17.4, -179.9],
  [89.5, 0],
  [89.4, 95],
  [89.5, -170],
  [89.6, -80],
  [48.8601, 2.3501],
  [48.8603, 2.3504],
  [48.8598, 2.3497],
  [48.8602, 2.3499],
];

function expectThreeGroups(labels) {
  expect(new Set(labels).size).to.equal(3);
  expect(Array.from(labels)).to.deep.equal(PLACES.map((_, i) => labels[i - (i % 4)]));
}

onEach("metric 'cosine'", (backend) => {
  const tolerance = isFloat64(backend) ? 1e-11 : 1e-4;

  it('gives spherical k-means', async () => {
    const model = new KMeans({ ...cosine, nClusters: 3, centersInit: start, backend });
    await model.fit(rows, { sampleWeight });
    const centers = twice((at) => textbook.kMeansStep(rows, sampleWeight, at), start);
    const distances = rows.map((row) => centers.map((center) => cosineDistance(row, center)));
    const inertia = weightedSum(
      sampleWeight,
      distances.map((all) => Math.min(...all)),
    );
    expectClose(model.centers, centers, tolerance);
    expectClose(model.inertia, inertia, tolerance);
    expectClose(await model.score(rows, { sampleWeight }), -inertia, tolerance);
    expectClose((await model.transform(rows)).to2DArray(), distances, tolerance);
    const labels = rows.map((row) => nearestOf(row, centers));
    expect(Array.from(model.labels)).to.deep.equal(labels);
    expect(rows.map((row) => model.predictOne(row))).to.deep.equal(labels);
  });

  it('gives spherical c-means', async () => {
    const model = new FuzzyCMeans({ ...cosine, nClusters: 3, centersInit: start, backend });
    await model.fit(rows, { sampleWeight });
    const centers = twice((at) => textbook.cMeansStep(rows, sampleWeight, at), start);
    const memberships = rows.map((row) => textbook.memberships(row, centers));
    const terms = rows.map((row, i) =>
      weightedSum(
        memberships[i].map((u) => u * u),
        centers.map((c) => cosineDistance(row, c)),
      ),
    );
    expectClose(model.centers, centers, tolerance);
    expectClose((await model.memberships(rows)).to2DArray(), memberships, tolerance);
    expectClose(model.objective, weightedSum(sampleWeight, terms), tolerance);
  });

  it('gives mean shift on the sphere', async () => {
    let points;
    const onProgress = async ({ parameters }) => ({ points } = await parameters());
    const model = new MeanShift({ ...cosine, bandwidth: 0.02, seeds: start, backend });
    await model.fit(rows, { sampleWeight, onProgress });
    const step = (at) => textbook.meanShiftStep(rows, sampleWeight, at, 0.02);
    expectClose(points, twice(step, start), tolerance);
    expect(model.bandwidth).to.equal(0.02);
  });
});

onEach(
  "metric 'haversine'",
  (backend) => {
    const places = { metric: 'haversine', backend };

    it('keeps a cluster whole across the date line and around a pole', async () => {
      const models = [
        new KMeans({ ...places, nClusters: 3 }),
        new FuzzyCMeans({ ...places, nClusters: 3 }),
        new MeanShift({ ...places, bandwidth: 200 }),
      ];
      for (const model of models) {
        expectThreeGroups(await model.fitPredict(PLACES));
        expect(model.nFeatures).to.equal(2);
        expect(kilometres(model.centers[model.labels[0]], [-17, 180])).to.be.below(20);
        expect(kilometres(model.centers[model.labels[4]], [90, 0])).to.be.below(20);
      }
    });

    it('measures in great-circle kilometres', async () => {
      const model = await new KMeans({ ...places, nClusters: 3 }).fit(PLACES);
      const distances = PLACES.map((place) => model.centers.map((c) => kilometres(place, c)));
      const tolerance = isFloat64(backend) ? 1e-9 : 1e-3;
      const inertia = distances.reduce((sum, all) => sum + Math.min(...all) ** 2, 0);
      expectClose((await model.transform(PLACES)).to2DArray(), distances, tolerance);
      expectClose([model.inertia, -(await model.score(PLACES))], [inertia, inertia], tolerance);
    });
  },
  FAST,
);

describe('a metric on the sphere', () => {
  it('takes a bandwidth in kilometres', async () => {
    const apart = [
      [0, 0],
      [0, 90],
    ];
    const modesAt = async (bandwidth) =>
      (await new MeanShift({ metric: 'haversine', kernel: 'flat', bandwidth }).fit(apart)).centers;
    expect(await modesAt(10_000)).to.have.length(2);
    expectClose(await modesAt(10_010), [[0, 45]], 1e-9);
  });

  it('estimates a bandwidth that gives the same fit when it is named', async () => {
    for (const [metric, data] of [
      ['haversine', PLACES],
      ['cosine', rows],
    ]) {
      const estimated = await new MeanShift({ metric }).fit(data);
      const named = await new MeanShift({ metric, bandwidth: estimated.bandwidth }).fit(data);
      expectClose(named.centers, estimated.centers, 1e-6);
    }
  });

  it('saves and loads, to the same bits', async () => {
    for (const [metric, data, bandwidth] of [
      ['haversine', PLACES, 200],
      ['cosine', rows, 0.02],
    ]) {
      const basins = { metric, bandwidth, predictBy: 'basin', clusterAll: false };
      for (const model of [
        new KMeans({ metric, nClusters: 3 }),
        new FuzzyCMeans({ metric }),
        new MeanShift(basins),
      ]) {
        const text = JSON.stringify(await model.fit(data, quiet));
        const loaded = model.constructor.load(text);
        expect(JSON.stringify(loaded)).to.equal(text);
        expect(await loaded.nearest(data, 2)).to.deep.equal(await model.nearest(data, 2));
        expect(data.map((row) => loaded.predictOne(row))).to.deep.equal(Array.from(model.labels));
      }
    }
  });

  it('is not saved with a model that does not use it', async () => {
    for (const model of [new KMeans({ nClusters: 2 }), new MeanShift()]) {
      expect((await model.fit(PLACES)).toJSON().options).to.not.have.property('metric');
    }
  });

  it('shows its progress in degrees and square kilometres', async () => {
    let last;
    const onProgress = async (at) => (last = { ...at, ...(await at.parameters()) });
    const options = { metric: 'haversine', nClusters: 3, maxIter: 2, tol: 0 };
    const model = await new KMeans(options).fit(PLACES, { onProgress });
    expect(last.centers).to.deep.equal(model.centers);
    expectClose(last.objective, model.inertia, 1e-4);
  });

  it('gives one fit from float32 in memory, on threads, uploaded and streamed', async () => {
    const { data, centers } = flatBlobs({ rows: 40_000, columns: 33, groups: 20 });
    const before = data.data.slice();
    const fit = (input) =>
      new KMeans({
        ...cosine,
        nClusters: 20,
        centersInit: centers,
        maxIter: 3,
        backend: 'cpu',
      }).fit(input);
    const units = Array.from({ length: 40_000 }, (_, i) =>
      textbook.unit(Array.from(data.data.subarray(33 * i, 33 * (i + 1)))),
    );
    const expected = await fit(units);
    const uploaded = await upload(data, { backend: 'cpu' });
    for (const input of [data, uploaded, () => [data]]) {
      expectClose((await fit(input)).centers, expected.centers, 1e-12);
    }
    uploaded.dispose();
    expect(data.data).to.deep.equal(before);
  });

  it('reads a tensor that is also iterable, as that of transformers.js is', async () => {
    class Tensor {
      get data() {
        return Float64Array.from(rows.flat());
      }
      get dims() {
        return [90, 5];
      }
      *[Symbol.iterator]() {
        yield* rows;
      }
    }
    const fit = (data) => new KMeans({ metric: 'cosine', nClusters: 3 }).fit(data);
    expect((await fit(new Tensor())).centers).to.deep.equal((await fit(rows)).centers);
  });

  it('takes lengths from 1e-300 to 1e99, and opposite rows', async () => {
    const one = (data) => new KMeans({ metric: 'cosine', nClusters: 1 }).fit(data);
    expectClose(
      (
        await one([
          [3e-300, 4e-300],
          [3e99, 4e99],
        ])
      ).centers,
      [[0.6, 0.8]],
      1e-14,
    );
    expect(
      (
        await one([
          [2, 0],
          [-2, 0],
        ])
      ).inertia,
    ).to.equal(2);
  });

  it('names the row that has no place on it', async () => {
    const refuses = (metric, data, message) =>
      expectRejection(new KMeans({ metric, nClusters: 1 }).fit(data), 'InputError', message);
    await refuses(
      'cosine',
      [
        [1, 2],
        [0, 0],
      ],
      /Row 1 .* all zeros/,
    );
    await refuses(
      'cosine',
      () => [
        [[1, 2]],
        [
          [3, 4],
          [0, 0],
        ],
      ],
      /Row 2 .* all zeros/,
    );
    await refuses(
      'cosine',
      [
        [1, 2],
        [1e200, 1],
      ],
      /1e\+200 at row 1, column 0/,
    );
    await refuses('cosine', [[1, NaN]], /NaN at row 0, column 1/);
    await refuses(
      'haversine',
      [
        [35, 139],
        [139, 35],
      ],
      /Row 1 .* latitude of 139.* swapped\?/,
    );
    await refuses('haversine', [[35, 500_000]], /longitude of 500000/);
    await refuses('haversine', [[35, NaN]], /NaN at row 0, column 1/);
    await refuses('haversine', [[1, 2, 3]], /\[latitude, longitude\]/);
    const swapped = { metric: 'haversine', nClusters: 1, centersInit: [[139, 35]] };
    expectInputError(() => new KMeans(swapped), /centersInit\[0\] .* swapped\?/);
    const model = await new KMeans({ metric: 'cosine', nClusters: 1 }).fit([[1, 2]]);
    expectInputError(() => model.predictOne([0, 0]), /The row is all zeros/);
  });
});
