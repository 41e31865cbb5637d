import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import { KMeans } from '../../../src/index.js';
import { quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';

const ROWS = 5000;

/** Ways to spoil a value of unit noise, and a weight. */
const DATA = {
  noise: [(x) => x],
  'unlike columns and uneven weights': [(x, d) => x * 30 ** (d - 1), (i) => (i % 7) / 3],
  'whole numbers, with ties': [(x) => Math.round(2 * x)],
  'a far origin': [(x) => 1.7e9 + 1e6 * x],
  'a far origin and a small spread': [(x) => 1.7e9 + x],
  'an outlier': [(x, _, i) => (i === 5 ? 1e15 : x)],
  'a cluster of very light rows': [(x, _, i) => (i % 6 ? x : x + 40), (i) => (i % 6 ? 1 : 1e-40)],
  'a column of zeros': [(x, d) => d * x],
};

describe("k-means' running sums", () => {
  for (const [name, [spoil, weightOf = () => 1]] of Object.entries(DATA)) {
    const random = new Random(3);
    const rows = Array.from({ length: ROWS }, (_, i) =>
      [0, 1, 2].map((d) => spoil(random.normal(), d, i)),
    );
    const sampleWeight = rows.map((_, i) => weightOf(i));

    async function iterationsOf(data, centersInit, maxIter) {
      const iterations = [];
      const onProgress = async ({ objective, parameters }) => {
        iterations.push({ objective, centers: (await parameters()).centers });
      };
      const model = new KMeans({
        nClusters: centersInit.length,
        centersInit,
        maxIter,
        tol: 0,
        backend: 'cpu',
      });
      await model.fit(data, { ...quiet, sampleWeight, onProgress });
      return iterations;
    }

    it(`follow sums over all the rows, on ${name}`, async () => {
      // A stream keeps nothing between passes.
      const expected = await iterationsOf(() => [rows], rows.slice(0, 6), 7);
      const actual = await iterationsOf(rows, rows.slice(0, 6), 7);
      expect(actual).to.have.length(expected.length);
      actual.forEach(({ objective, centers }, n) => {
        expectClose(objective, expected[n].objective, 1e-9);
        expectClose(centers, expected[n].centers, 1e-13);
      });
    });

    it(`do so with many centres too, on ${name}`, async () => {
      const [expected, actual] = [
        await iterationsOf(() => [rows], rows.slice(0, 70), 4),
        await iterationsOf(rows, rows.slice(0, 70), 4),
      ];
      expectClose(actual[3].centers, expected[3].centers, 1e-13);
    });

    it(`give a resumed fit the bits of an unbroken one, on ${name}`, async () => {
      const unbroken = await iterationsOf(rows, rows.slice(0, 6), 7);
      expect(unbroken).to.have.length(7);
      expect(await iterationsOf(rows, unbroken[3].centers, 3)).to.deep.equal(unbroken.slice(4));
    });
  }
});
