// What a server pays that scores one row for each request.
import { expect } from 'chai';
import { GaussianMixture, KMeans } from 'gpu-em';
import { blobs, quiet } from '../test/support/data.js';
import { record } from './harness.js';
import { clocked, measure } from './support/timing.js';

describe('one row', () => {
  const { data } = blobs({ rows: 2000, columns: 16, groups: 8, gap: 1 });
  const MODELS = {
    '8 full components': new GaussianMixture({ nComponents: 8, backend: 'cpu' }),
    '8 centres': new KMeans({ nClusters: 8, backend: 'cpu' }),
  };
  const METHODS = {
    predictOne: (model) => data.map((row) => model.predictOne(row)),
    scoreOne: (model) => data.map((row) => model.scoreOne(row)),
    async predict(model) {
      const labels = [];
      for (const row of data) labels.push((await model.predict([row]))[0]);
      return labels;
    },
  };

  for (const [title, model] of Object.entries(MODELS)) {
    it(title, async () => {
      await model.fit(data, quiet);
      const answers = {};
      for (const [method, run] of Object.entries(METHODS).filter(([name]) => name in model)) {
        const { ms, all } = await measure(() => clocked(async () => ({ all: await run(model) })));
        record({ work: `one row, 16 columns, ${title}`, on: method, ms: ms / data.length });
        answers[method] = all;
      }
      expect(answers.predictOne).to.deep.equal(answers.predict);
    });
  }
});
