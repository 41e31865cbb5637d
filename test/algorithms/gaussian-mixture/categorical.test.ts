import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import {
  adjustedRandScore,
  GaussianMixture,
  KMeans,
  load,
  selectMixture,
  upload,
} from '../../../src/index.js';
import { isFloat64, onEach } from '../../support/backends.js';
import { COVARIANCE_TYPES, mixtureStart, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../../support/expect.js';

const expected = JSON.parse(readFileSync('test/fixtures/gaps/expected.json', 'utf8'));
const LEVELS = { plan: ['free', 'solo', 'team'], paid: [false, true] };

onEach("numpy's mixtures with categories", (backend) => {
  const tolerance = isFloat64(backend) ? 1e-9 : 1e-4;
  const records = expected.rows.map(([a, b, c, d], row) => {
    const [plan, paid] = expected.codes[row];
    return { a, plan: LEVELS.plan[plan], b, c, d, paid: LEVELS.paid[paid] };
  });
  const categories = {
    plan: { levels: LEVELS.plan, probabilities: expected.startTables[0] },
    paid: { levels: LEVELS.paid, probabilities: expected.startTables[1] },
  };

  for (const [title, type, known, columns] of [
    ['full', 'full', expected.mixed.full, ['a', 'plan', 'b', 'c', 'd', 'paid']],
    ['diagonal', 'diag', expected.mixed.diag, ['paid', 'a', 'b', 'c', 'plan', 'd']],
    ['latent classes', 'full', expected.classes, ['plan', 'paid']],
  ]) {
    it(title, async () => {
      const means = expected.start.map((mean) => mean.slice(0, columns.length - 2));
      const { weightsInit: weights, precisionsInit: covariances } = mixtureStart(means, type);
      const model = GaussianMixture.fromParameters(
        { weights, means, covariances, categories, covarianceType: type },
        {
          columns,
          missing: 'marginalize',
          warmStart: true,
          maxIter: expected.steps,
          tol: 0,
          backend,
        },
      );
      await model.fit(records, { sampleWeight: expected.weights });
      for (const name of ['weights', 'means', 'covariances', 'lowerBound']) {
        expectClose(model[name], known[name], tolerance);
      }
      const { plan, paid } = model.categories;
      expectClose([plan.probabilities, paid.probabilities], known.tables, tolerance);
      const first = records.slice(0, 12);
      expectClose(await model.scoreSamples(first), known.densities, tolerance);
      expectClose((await model.predictProba(first)).to2DArray(), known.probabilities, tolerance);
      const loaded = load(JSON.stringify(model));
      expectClose(
        first.map((record) => loaded.scoreOne(record)),
        known.densities,
        tolerance,
      );
    });
  }
});

async function warningsOf(work) {
  const [heard, warn] = [[], console.warn.bind(console)];
  console.warn = (message) => heard.push(message);
  try {
    await work();
    return heard;
  } finally {
    console.warn = warn;
  }
}

describe('categorical columns', () => {
  const random = new Random(4);
  const mostly = (own, levels) =>
    random.uniform() < 0.85 ? own : Math.floor(levels * random.uniform());
  const groups = Array.from({ length: 450 }, (_, row) => row % 3);
  const customers = groups.map((group) => ({
    name: `no. ${random.uniform()}`,
    plan: LEVELS.plan[mostly(group, 3)],
    income: 1000 * (30 + 8 * group + 2 * random.normal()),
    region: 10 * mostly(group, 3) - 5,
  }));
  const options = { nComponents: 3, categorical: ['plan', 'region'], standardize: true };

  it('join the numeric ones, under every covariance type', async () => {
    for (const covarianceType of COVARIANCE_TYPES) {
      const model = new GaussianMixture({ ...options, covarianceType, nInit: 2 });
      expect(adjustedRandScore(await model.fitPredict(customers), groups)).to.be.above(0.93);
      expect(model.warnings).to.deep.equal([]);
      expect([model.featureNames, model.nFeatures]).to.deep.equal([
        ['plan', 'income', 'region'],
        3,
      ]);
      expect(model.categories.region.levels).to.deep.equal([-5, 5, 15]);
      expectClose(
        model.means.flat().sort((a, b) => a - b),
        [30_000, 38_000, 46_000],
        0.02,
      );
    }
  });

  it('alone are latent classes, which BIC counts', async () => {
    const answers = groups.map((group) => Array.from({ length: 5 }, () => 'abc'[mostly(group, 3)]));
    const { best } = await selectMixture(answers, {
      nComponents: [2, 3, 4],
      categorical: [0, 1, 2, 3, 4],
    });
    expect(adjustedRandScore(await best.predict(answers), groups)).to.be.above(0.95);
    expect(best.means).to.deep.equal([[], [], []]);
    const parameters = 2 + 3 * 5 * 2;
    expectClose(
      await best.bic(answers),
      parameters * Math.log(450) - 900 * (await best.score(answers)),
      1e-12,
    );
    expect(load(JSON.stringify(best)).predictOne(answers[0])).to.equal(best.predictOne(answers[0]));
    const { labels, categories } = best.sample(3000);
    const drawn = categories[4].filter((_, row) => labels[row] === 0);
    const shares = ['a', 'b', 'c'].map(
      (level) => drawn.filter((one) => one === level).length / drawn.length,
    );
    expectClose(shares, best.categories[4].probabilities[0], 0.04);
  });

  it('give one fit from records, rows, a stream and an upload', async () => {
    const columns = ['plan', 'income', 'region'];
    const rows = customers.map((record) => columns.map((key) => record[key]));
    const uploaded = await upload(customers, { categorical: ['plan'] });
    const fit = async (data) =>
      (await new GaussianMixture({ ...options, columns }).fit(data)).toJSON().parameters;
    const inMemory = await fit(customers);
    for (const data of [rows, () => [customers.slice(0, 1), customers.slice(1)], uploaded]) {
      expect(await fit(data)).to.deep.equal(inMemory);
    }
    expect((await new KMeans().fit(uploaded, quiet)).featureNames).to.deep.equal([
      'income',
      'region',
    ]);
    await expectRejection(
      new KMeans({ columns }).fit(uploaded),
      'InputError',
      /"plan" holds categories/,
    );
    uploaded.dispose();
  });

  it('take a level never seen as a missing cell, with a warning', async () => {
    const model = await new GaussianMixture({ ...options, missing: 'marginalize' }).fit(customers);
    const [known] = customers;
    const unseen = { ...known, plan: 'gold' };
    const score = model.scoreOne({ ...known, plan: null });
    expect(score).to.be.above(model.scoreOne(known));
    const heard = await warningsOf(async () => {
      expectClose(
        [model.scoreOne(unseen), await model.scoreSamples([unseen, unseen])],
        [score, score, score],
        1e-9,
      );
    });
    expect(heard).to.have.length(2);
    for (const message of heard) expect(message).to.match(/"plan" has a level .* "gold"/);
  });

  it("keep the earlier rows' say in partialFit", async () => {
    for (const covarianceType of ['tied', 'diag']) {
      const one = { categorical: ['plan', 'region'], covarianceType };
      const model = await new GaussianMixture(one).fit(customers.slice(0, 400));
      const later = await load(JSON.stringify(model)).partialFit(customers.slice(400));
      const numbers = ({ means, covariances, categories }) => [
        means,
        covariances,
        categories.plan.probabilities,
      ];
      expectClose(numbers(later), numbers(await new GaussianMixture(one).fit(customers)), 1e-9);
    }
  });

  it('take __proto__ as a key and a level like any other', async () => {
    const records = JSON.parse(
      '[{"__proto__":"__proto__"},{"__proto__":"constructor"},{"__proto__":"__proto__"}]',
    );
    const model = await new GaussianMixture({ categorical: ['__proto__'] }).fit(records);
    const [[name, { levels, probabilities }]] = Object.entries(
      load(JSON.stringify(model)).categories,
    );
    expect([name, levels]).to.deep.equal(['__proto__', ['__proto__', 'constructor']]);
    expectClose(probabilities, [2 / 3, 1 / 3], 1e-12);
  });

  it('are refused with the column and the remedy', async () => {
    const refused = (more, message, data = customers) =>
      expectRejection(
        new GaussianMixture({ ...options, ...more }).fit(data),
        'InputError',
        message,
      );
    await refused(
      { categorical: ['name'] },
      /"name" has a level for nearly every row.*Leave it out/,
    );
    await refused({ categorical: ['pln'] }, /Did you mean "plan"/);
    await refused(
      {},
      /Row 1 .* has no value for "plan"/,
      customers.with(1, { income: 1, region: 5 }),
    );
    await refused({ categorical: [2] }, /categorical has 2, but the data has 2 columns/, [[1, 2]]);
    await refused({ categorical: ['plan'] }, /no column has that name/, [[1, 2]]);
    expectInputError(
      () => new GaussianMixture({ ...options, columns: ['income'] }),
      /Add it to columns/,
    );
    expectInputError(() => new KMeans({ categorical: ['plan'] }), /no option categorical/);
    const model = await new GaussianMixture(options).fit(customers);
    await expectRejection(
      model.predict([['team', 1, NaN]]),
      'InputError',
      /NaN at row 0, column 2/,
    );
    await expectRejection(model.impute(customers), 'InputError', /numbers alone/);
    const saved = model.toJSON();
    saved.parameters.categories.plan.probabilities[1] = [1, 1, 1];
    expectInputError(() => load(saved), /categories\["plan"\].probabilities\[1\] must .* sum to 1/);
  });
});
