import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import {
  adjustedRandScore,
  calinskiHarabaszScore,
  daviesBouldinScore,
  normalizedMutualInfoScore,
  silhouetteScore,
} from '../../../src/index.js';
import { isFloat64, onEach } from '../../support/backends.js';
import { flatBlobs } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../../support/expect.js';
import { inChunks } from '../../support/sources.js';

const expected = JSON.parse(readFileSync('test/fixtures/scores/expected.json', 'utf8'));
const { rows, places, labels, weights } = expected;

onEach("scikit-learn's silhouette", (backend) => {
  const tolerance = isFloat64(backend) ? 1e-9 : 1e-5;

  it('with a cluster of one row, in tiny units, and far from the origin', async () => {
    for (const change of [(x) => x, (x) => x * 1e-30, (x) => x + 1e6]) {
      const data = rows.map((row) => row.map(change));
      const score = await silhouetteScore(data, labels, { backend });
      expectClose(score, expected.plain.silhouette, tolerance);
    }
  });

  it('with weights as copies', async () => {
    const score = await silhouetteScore(rows, labels, { backend, sampleWeight: weights });
    expectClose(score, expected.repeated.silhouette, tolerance);
  });

  for (const [metric, score] of Object.entries(expected.metrics)) {
    it(`in the metric ${metric}`, async () => {
      const data = metric === 'haversine' ? places : rows;
      expectClose(await silhouetteScore(data, labels, { backend, metric }), score, tolerance);
    });
  }
});

describe('the scores', () => {
  const SCORES = [silhouetteScore, calinskiHarabaszScore, daviesBouldinScore];

  it("are scikit-learn's Calinski-Harabasz and Davies-Bouldin, for labels of any kind", async () => {
    const names = labels.map((label) => ['__proto__', '1', 1, false, -1][label]);
    for (const [known, sampleWeight] of [[expected.plain], [expected.repeated, weights]]) {
      const options = { sampleWeight };
      expectClose(await calinskiHarabaszScore(rows, names, options), known.calinskiHarabasz, 1e-10);
      // scikit-learn's rounding puts the lone row 1e-8 from its own centroid.
      expectClose(await daviesBouldinScore(rows, names, options), known.daviesBouldin, 1e-8);
    }
  });

  it("are scikit-learn's agreements", () => {
    for (const { a, b, adjustedRand, normalizedMutualInfo } of expected.agreements) {
      expectClose(adjustedRandScore(a, b), adjustedRand, 1e-12);
      expectClose(normalizedMutualInfoScore(a, b), normalizedMutualInfo, 1e-12);
    }
  });

  it('give a silhouette of clusters too large for one pass, on several devices', async () => {
    const copies = (list) => Array.from({ length: 24 }, () => list).flat();
    const score = await silhouetteScore(copies(rows), copies(labels), { backend: ['cpu', 'cpu'] });
    const sampleWeight = rows.map(() => 24);
    expectClose(score, await silhouetteScore(rows, labels, { sampleWeight }), 1e-12);
  });

  it('are the same for a stream, whose silhouette needs a sample', async () => {
    const { data } = flatBlobs({ rows: 140_000, columns: 2, groups: 3 });
    const groups = Int32Array.from({ length: 140_000 }, (_, row) => row % 3);
    const stream = inChunks(data, 50_000);
    for (const score of SCORES) {
      const options = score === silhouetteScore ? { sampleSize: 500 } : {};
      expectClose(await score(stream, groups, options), await score(data, groups, options), 1e-10);
    }
    const sampled = await silhouetteScore(data, groups, { sampleSize: 1000, randomState: 1 });
    const first = await silhouetteScore(
      { ...data, data: data.data.slice(0, 3000) },
      groups.slice(0, 1500),
    );
    expectClose(sampled, first, 0.04);
    await expectRejection(silhouetteScore(stream, groups), 'InputError', /Without sampleSize/);
  });

  it('refuse labels that say nothing, or are not those of the rows', async () => {
    for (const score of SCORES) {
      const refused = (given, message) =>
        expectRejection(score(rows, given), 'InputError', message);
      await refused(labels.slice(1), /119 labels, but the data has 120 rows/);
      await refused(
        labels.map(() => 0),
        /1 cluster among 120 rows/,
      );
      await refused(
        labels.map((_, row) => row),
        /120 clusters among 120 rows/,
      );
      await refused([0, NaN], /labels\[1\] is NaN/);
      const sampleWeight = labels.map((label) => Number(label === 0));
      await expectRejection(score(rows, labels, { sampleWeight }), 'InputError', /too few rows/);
      expect(await rejection(score(rows, labels, { signal: AbortSignal.abort('no') }))).to.equal(
        'no',
      );
    }
    expectInputError(() => adjustedRandScore([1, 2], [1]), /a has 2 labels, but b has 1/);
    expectInputError(() => normalizedMutualInfoScore([1], [null]), /b\[0\] is null/);
  });
});
