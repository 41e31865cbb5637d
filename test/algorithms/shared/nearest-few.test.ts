import { expect } from 'chai';
import { FuzzyCMeans, KMeans, MeanShift } from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { blobs } from '../../support/data.js';
import { expectClose, expectRejection } from '../../support/expect.js';
import { cosineDistance } from '../../support/textbook-sphere.js';

const { data } = blobs({ rows: 60, columns: 3, groups: 5 });
const euclidean = (a, b) => Math.hypot(...a.map((value, d) => value - b[d]));
const manhattan = (a, b) => a.reduce((sum, value, d) => sum + Math.abs(value - b[d]), 0);

const MODELS: [string, unknown, object, unknown][] = [
  ['k-means', KMeans, { nClusters: 5 }, euclidean],
  ['cosine k-means', KMeans, { nClusters: 5, metric: 'cosine' }, cosineDistance],
  ['Manhattan c-means', FuzzyCMeans, { nClusters: 5, metric: 'manhattan' }, manhattan],
  ['mean shift', MeanShift, { bandwidth: 1 }, euclidean],
];

onEach(
  'nearest',
  (backend) => {
    for (const [title, Model, options, distance] of MODELS) {
      it(`ranks the centres of ${title}`, async () => {
        const fitted = await new Model({ ...options, backend: 'cpu' }).fit(data);
        const model = Model.load(fitted.toJSON(), { backend });
        for (const n of [1, 3]) {
          const expected = data.flatMap((row) =>
            model.centers
              .map((center, index) => ({ index, distance: distance(row, center) }))
              .sort((a, b) => a.distance - b.distance)
              .slice(0, n),
          );
          const { indices, distances } = await model.nearest(data, n);
          expect(indices).to.deep.equal(Int32Array.from(expected, ({ index }) => index));
          expectClose(
            distances,
            expected.map((one) => one.distance),
            isFloat64(backend) ? 1e-12 : 1e-4,
          );
        }
      });
    }
  },
  FAST,
);

describe('nearest', () => {
  it('puts the first of equal centres first, and refuses a wrong n', async () => {
    const options = { nClusters: 3, centersInit: [[2], [0], [4]] };
    const model = await new KMeans(options).fit([0, 2, 4]);
    expect(Array.from((await model.nearest([2, 1], 3)).indices)).to.deep.equal([0, 1, 2, 0, 1, 2]);
    for (const n of [0, 4, 1.5, undefined]) {
      await expectRejection(model.nearest([1], n), 'InputError', /n must be .* from 1 to 3/);
    }
  });
});
