import { expect } from 'chai';
import { GaussianMixture, load, selectMixture } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../../support/expect.js';
import { amongNoise } from '../../support/family.js';

const ROWS = amongNoise({ rows: 450, noise: 50 });
const sortedMeans = ({ means }) => means.toSorted((a, b) => a[0] - b[0]);
const sum = (values) => values.reduce((all, value) => all + value);
const sides = (rows) =>
  rows[0].map(
    (_, d) => Math.max(...rows.map((row) => row[d])) - Math.min(...rows.map((row) => row[d])),
  );

function expectGroups(model, noiseWeight) {
  expectClose(
    sortedMeans(model).map((mean) => mean.slice(0, 2)),
    [
      [0, 0],
      [8, 0],
    ],
    0.3 / 8,
    8,
  );
  expect(model.noiseWeight).to.be.closeTo(noiseWeight, 0.02);
}

onEach('a mixture with noise', (backend) => {
  it('finds two groups among a tenth of noise, and labels that −1', async () => {
    const model = new GaussianMixture({ nComponents: 2, noise: true, backend });
    const labels = await model.fitPredict(ROWS);
    expectGroups(model, 0.1);
    expect(labels.filter((label, i) => label < 0 !== i >= 450).length).to.be.below(4);
    expectClose(sum(model.weights) + model.noiseWeight, 1, 1e-12);

    const far = [
      [40, -40],
      [1e9, 0],
    ];
    expect([...(await model.predict(far)), model.predictOne(far[0])]).to.deep.equal([-1, -1, -1]);
    expectClose(
      (await model.predictProba(far)).to2DArray(),
      [
        [0, 0, 1],
        [0, 0, 1],
      ],
      1e-6,
    );
    const [width, height] = sides(ROWS);
    const level = Math.log(model.noiseWeight / width / height);
    expectClose(
      [await model.scoreSamples(far), model.scoreOne(far[1])],
      [level, level, level],
      1e-5,
    );
  });

  it('scores a row with gaps by the sides that it has', async () => {
    const rows = ROWS.map((row, i) => (i % 5 === 0 ? [row[0], NaN] : row));
    for (const covarianceType of ['diag', 'full']) {
      const options = { nComponents: 2, noise: true, missing: 'marginalize', standardize: true };
      const model = await new GaussianMixture({ ...options, covarianceType, backend }).fit(rows);
      expectGroups(model, 0.1);
      const level = Math.log(model.noiseWeight / sides(ROWS)[0]);
      expectClose(
        [await model.scoreSamples([[40, NaN]]), model.scoreOne([40, NaN])],
        [level, level],
        1e-4,
      );
    }
  });
});

describe('noise', () => {
  const fit = (options, rows = ROWS, more = {}) =>
    new GaussianMixture({ nComponents: 2, noise: true, backend: 'cpu', ...options }).fit(rows, {
      ...quiet,
      ...more,
    });

  it('is found near or far, in many columns, as most of the rows, or not at all', async () => {
    for (const shape of [
      { reach: 15 },
      { reach: 1e6 },
      { columns: 12 },
      { noise: 600 },
      { noise: 1, reach: 1e4 },
      { noise: 0 },
    ]) {
      const rows = amongNoise({ rows: 400, noise: 44, ...shape });
      expectGroups(await fit({}, rows), 1 - 400 / rows.length);
    }
  });

  it('takes an outlier that the sample of its start lacks', async () => {
    const rows = amongNoise({ rows: 20_000, noise: 1, reach: 1e5 });
    const model = await fit({}, rows);
    expectGroups(model, 0);
    expect(model.predictOne(rows.at(-1))).to.equal(-1);
  });

  it("has a given density in the data's units, and leaves weightless rows out of its box", async () => {
    const model = await fit({ noise: { density: 1e-6 }, standardize: true });
    expectClose(model.scoreOne([40, 40]), Math.log(1e-6 * model.noiseWeight), 1e-12);
    const sampleWeight = [...ROWS.map(() => 2), 0];
    const weighted = await fit({}, [...ROWS, [1e6, 1e6]], { sampleWeight });
    expectClose(weighted.noiseBox.widths, sides(ROWS), 1e-12);
  });

  it('is found in very small units', async () => {
    const tiny = ROWS.map((row) => row.map((x) => x * 1e-30));
    expectClose((await fit({ regCovar: 0 }, tiny)).noiseWeight, (await fit()).noiseWeight, 1e-4);
  });

  it('lets no stray row win a component by collapsing it', async () => {
    const rows = amongNoise({ columns: 200, rows: 180, noise: 20 });
    expect((await fit({ covarianceType: 'diag' }, rows)).warnings).to.deep.equal([]);
  });

  it('takes no rows by a constant column', async () => {
    expectGroups(
      await fit(
        {},
        ROWS.map((row) => [...row, 5]),
      ),
      0.1,
    );
  });

  it('is saved, and can be given', async () => {
    const model = await fit({ standardize: true, covarianceType: 'EEV' });
    const { weights, means, covariances, noiseWeight, noiseBox } = model;
    const given = GaussianMixture.fromParameters({
      weights,
      means,
      covariances,
      noiseWeight,
      noiseBox,
    });
    for (const copy of [load(JSON.stringify(model)), given]) {
      expectClose(await copy.scoreSamples(ROWS), await model.scoreSamples(ROWS), 1e-10);
    }
    expect((await fit({ noise: false })).toJSON().options).not.to.have.property('noise');
  });

  it('is sampled evenly from its box', async () => {
    const model = await fit();
    const { samples, labels } = model.sample(4000);
    const noise = samples.to2DArray().filter((_, i) => labels[i] === -1);
    expect(noise.length / 4000).to.be.closeTo(model.noiseWeight, 0.02);
    expectClose(sides(noise), sides(ROWS), 0.02);
  });

  it('conditions and imputes by the ratio of densities', async () => {
    const model = await fit({ standardize: true });
    const given = model.conditional([0], [4]);
    const gaps = [-1, 0.5, 30].map((y) => model.scoreOne([4, y]) - given.scoreOne([y]));
    expectClose(
      gaps,
      gaps.map(() => gaps[0]),
      1e-10,
    );
    const middle = model.noiseBox.center[1];
    const mean =
      sum(given.weights.map((weight, m) => weight * given.means[m][0])) +
      given.noiseWeight * middle;
    expectClose(
      (
        await model.impute([
          [4, NaN],
          [1e4, NaN],
        ])
      ).getColumn(1),
      [mean, middle],
      1e-10,
    );
    expect(model.conditional([0], [1e4]).predictOne([0])).to.equal(-1);
  });

  it('keeps its share over batches', async () => {
    const model = await fit();
    await model.partialFit(amongNoise({ rows: 250, noise: 250, seed: 2 }));
    expectGroups(model, 0.3);
  });

  it('has each level of a category equally often', async () => {
    const records = ROWS.map(([x, y], i) => ({ x, y, kind: 'abc'[i < 450 ? i % 2 : 2] }));
    const model = await fit({ categorical: ['kind'] }, records);
    expectGroups(model, 0.1);
    const level = Math.log(model.noiseWeight / 3) - sum(sides(ROWS).map(Math.log));
    expectClose(model.scoreOne({ x: 40, y: 40, kind: 'a' }), level, 1e-10);
    const { labels, categories } = model.sample(500);
    expect(new Set(categories.kind.filter((_, i) => labels[i] < 0)).size).to.equal(3);
  });

  it('leaves a search the true number of groups', async () => {
    const { best } = await selectMixture(ROWS, {
      nComponents: [1, 2, 3],
      noise: true,
      backend: 'cpu',
    });
    expectGroups(best, 0.1);
  });

  it('refuses what makes no sense', async () => {
    for (const noise of [1, { density: 0 }, { density: 1, weight: 1 }, null]) {
      expectInputError(
        () => new GaussianMixture({ noise }),
        /noise must be true, false, or { density }/,
      );
    }
    const parameters = { weights: [0.9], means: [[0]], covariances: [[[1]]], noiseWeight: 0.1 };
    expectInputError(() => GaussianMixture.fromParameters(parameters), /noiseBox/);
    const noiseBox = { center: [0], widths: [1] };
    expectInputError(
      () => GaussianMixture.fromParameters({ ...parameters, noiseBox, weights: [1] }),
      /weights and noiseWeight must/,
    );
    await expectRejection(
      fit({ categorical: [0] }, [[0], [1], [1]]),
      'InputError',
      /numeric column/,
    );
  });
});
