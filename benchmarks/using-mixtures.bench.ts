// What a search saves by one upload, and what imputing pays for each pattern of missing columns.
import { expect } from 'chai';
import { GaussianMixture, selectMixture } from 'gpu-em';
import { range } from '../src/core/arrays.js';
import { quiet } from '../test/support/data.js';
import { expectClose } from '../test/support/expect.js';
import { randomMixture } from '../test/support/mixtures.js';
import { CPUS, GPUS, record } from './harness.js';
import { blobs, count } from './support/jobs.js';
import { dataOf } from './support/ours.js';
import { scaled } from './support/settings.js';
import { clocked, measure } from './support/timing.js';

describe('choosing a mixture', () => {
  const [backend] = [...GPUS, ...CPUS];
  const candidates = [1, 2, 3, 4, 5, 6];

  const CONTENDERS = {
    async selectMixture(data) {
      const { results } = await selectMixture(data, { nComponents: candidates, backend, ...quiet });
      return { bics: results.sort((a, b) => a.nComponents - b.nComponents).map(({ bic }) => bic) };
    },
    async 'fit and bic for each'(data) {
      const bics = [];
      for (const nComponents of candidates) {
        const model = await new GaussianMixture({ nComponents, backend }).fit(data, quiet);
        bics.push(await model.bic(data));
      }
      return { bics };
    },
  };

  it('on one upload, against separate fits', async () => {
    const rows = scaled(250_000);
    const data = dataOf(blobs(rows, 8, 4, 4));
    // Compiles the kernels and warms the device. After that, each contender runs once.
    await CONTENDERS.selectMixture(data);
    const work = `1 to 6 full components by BIC, ${count(rows)} × 8`;
    const answers = [];
    for (const [name, search] of Object.entries(CONTENDERS)) {
      const { ms, bics } = await clocked(() => search(data));
      record({ work, on: `${backend.name}, ${name}`, ms });
      answers.push(bics);
    }
    expectClose(answers[0], answers[1], 1e-9);
  });
});

describe('imputing', () => {
  const [rows, columns, components] = [scaled(20_000), 20, 8];
  const model = GaussianMixture.fromParameters(
    randomMixture('full', { count: components, columns }),
  );

  /** Every pattern lacks half of the columns, so that all rows cost the same. */
  function withPatterns(patterns) {
    const { data } = model.sample(rows).samples;
    const masks = [];
    for (let mask = 0; masks.length < patterns; mask++) {
      const missing = range(columns).filter((d) => (mask >> d) & 1);
      if (missing.length === columns / 2) masks.push(missing);
    }
    for (let i = 0; i < rows; i++) for (const d of masks[i % patterns]) data[i * columns + d] = NaN;
    return { data, columns };
  }

  for (const patterns of [1, rows / 10, rows]) {
    it(`${patterns} patterns`, async () => {
      const data = withPatterns(patterns);
      const impute = async () => ({ filled: await model.impute(data) });
      const { ms, filled } = await measure(() => clocked(impute), { warmUp: 0, timed: 0 });
      expect(filled.data.every(Number.isFinite)).to.equal(true);
      const size = [count(rows), columns, components].join(' × ');
      const note = `${count(Math.round((1000 * rows) / ms))} rows a second`;
      record({ work: `impute, ${size}, patterns: ${count(patterns)}`, on: 'cpu', ms, note });
    });
  }
});
