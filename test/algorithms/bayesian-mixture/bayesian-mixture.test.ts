import { expect } from 'chai';
import { BayesianGaussianMixture, GaussianMixture, load } from '../../../src/index.js';
import { FAST, isFloat64, onEach } from '../../support/backends.js';
import { checkCase } from '../../support/cases.js';
import { blobs, COVARIANCE_TYPES, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection } from '../../support/expect.js';
import { BAYESIAN_CASES, tableOf } from '../../support/family.js';
import { runCase } from '../../support/run-case.js';

onEach(
  'BayesianGaussianMixture',
  (backend) => {
    const isExact = isFloat64(backend);
    const isBrief = process.env.SUITE === 'quick' && backend.name !== 'cpu';
    for (const { table, options, expected } of BAYESIAN_CASES.slice(0, isBrief ? 1 : undefined)) {
      const { lowerBounds, weightConcentration, meanPrecision, degreesOfFreedom, ...usual } =
        expected;
      it(`follows scikit-learn on ${table}: ${options.nComponents} ${options.covarianceType}`, async () => {
        // Float32 cannot tell just when a change falls below tol.
        const stop = isExact ? {} : { maxIter: lowerBounds.length, tol: 0 };
        const own = { ...options, ...stop, backend };
        const reference = {
          algorithm: 'Fitted',
          options: own,
          rows: tableOf(table),
          expected: usual,
        };
        const objectives = [];
        const onProgress = ({ objective }) => objectives.push(objective);
        const model = await new BayesianGaussianMixture(own).fit(reference.rows, {
          onProgress,
          ...quiet,
        });
        class Fitted {
          fit = () => model;
        }
        checkCase(reference, await runCase({ Fitted }, reference));
        expectClose(objectives, lowerBounds, isExact ? 1e-8 : 1e-4, reference.rows.length);
        expectClose(
          [model.weightConcentration, model.meanPrecision, model.degreesOfFreedom],
          [weightConcentration, meanPrecision, degreesOfFreedom],
          isExact ? 1e-7 : 1e-3,
        );
      });
    }
  },
  ['reference', ...FAST, 'webgpu with fast forms'],
);

describe('a Bayesian mixture', () => {
  const IRIS = tableOf('iris');
  const meansInit = [IRIS[0], IRIS[50], IRIS[100]];
  const fixed = { nComponents: 3, meansInit, maxIter: 5, tol: 0, backend: 'cpu' };
  const fit = (options, rows = IRIS, more = {}) =>
    new BayesianGaussianMixture({ ...fixed, ...options }).fit(rows, { ...quiet, ...more });
  const numbers = (model) => [model.weights, model.means, model.covariances];

  it('empties the components that it does not need', async () => {
    const { data } = blobs({ rows: 600, columns: 2, groups: 3, gap: 12 });
    const options = { nComponents: 8, maxIter: 1000, backend: 'cpu' };
    const model = await new BayesianGaussianMixture(options).fit(data);
    expect(model.weights.filter((weight) => weight > 0.01)).to.have.length(3);
    expect(model.warnings).to.deep.equal([]);
  });

  it('counts a weight as so many copies of its row, in the priors too', async () => {
    const sampleWeight = IRIS.map((_, i) => i % 3);
    const copies = IRIS.flatMap((row, i) => Array(sampleWeight[i]).fill(row));
    const [weighted, copied] = [await fit({}, IRIS, { sampleWeight }), await fit({}, copies)];
    expectClose(
      [numbers(weighted), weighted.lowerBound],
      [numbers(copied), copied.lowerBound],
      1e-9,
    );
  });

  it('takes records, and keeps priors and results in their units under standardize', async () => {
    const records = IRIS.map(([a, b, c, d]) => ({ a, b, c, d }));
    const priors = { meanPrior: [5, 3, 4, 1], covariancePrior: [1, 2, 3, 4] };
    const options = {
      ...priors,
      covarianceType: 'diag',
      regCovar: 0,
      nComponents: 2,
      meansInit: [IRIS[0], IRIS[100]],
      maxIter: 60,
    };
    const model = await fit({ ...options, standardize: true }, records);
    expectClose(numbers(model), numbers(await fit(options)), 1e-6);
    expectClose(
      [model.priors.meanPrior, model.priors.covariancePrior],
      Object.values(priors),
      1e-12,
    );
    expect(model.predictOne(records[0])).to.equal(0);
  });

  for (const covarianceType of COVARIANCE_TYPES) {
    it(`saves and goes on with ${covarianceType} covariances`, async () => {
      const model = await fit({ covarianceType, standardize: true });
      const loaded = load(JSON.stringify(model), { backend: 'cpu', warmStart: true });
      expect(loaded).to.be.instanceOf(BayesianGaussianMixture);
      expect([numbers(loaded), loaded.priors]).to.deep.equal([numbers(model), model.priors]);
      expect(await loaded.scoreSamples(IRIS)).to.deep.equal(await model.scoreSamples(IRIS));
      const longer = await fit({ covarianceType, standardize: true, maxIter: 10 });
      expectClose(numbers(await loaded.fit(IRIS)), numbers(longer), 1e-9);
    });

    it(`learns from batches what it learns from all ${covarianceType} rows`, async () => {
      const { data, centers } = blobs({ rows: 300, columns: 2, groups: 3, gap: 100 });
      const covariancePrior = { diag: [1, 1], spherical: 1 }[covarianceType] ?? [
        [1, 0],
        [0, 1],
      ];
      const options = {
        covarianceType,
        meansInit: centers,
        meanPrior: [0, 0],
        meanPrecisionPrior: 1e-3,
        covariancePrior,
      };
      const model = await fit(options, data.slice(0, 100));
      await model.partialFit(data.slice(100));
      expectClose(numbers(model), numbers(await fit(options, data)), 1e-9);
    });
  }

  it('samples, conditions and imputes as the mixture of its parameters does', async () => {
    const model = await fit({ standardize: true });
    const { weights, means, covariances } = model;
    const plain = GaussianMixture.fromParameters({ weights, means, covariances });
    const uses = async (one) => [
      one.sample(5).samples.data,
      numbers(one.conditional([1], [3])),
      (await one.impute([[5, NaN, 2, NaN]])).data,
    ];
    expectClose(await uses(model), await uses(plain), 1e-9);
  });

  it('raises its bound in every iteration on rows with gaps', async () => {
    const rows = IRIS.map((row, i) => row.map((x, d) => ((i + 3 * d) % 7 === 0 ? NaN : x)));
    for (const covarianceType of ['full', 'diag']) {
      const bounds = [];
      const onProgress = ({ objective }) => bounds.push(objective);
      await fit({ covarianceType, missing: 'marginalize', maxIter: 12, regCovar: 0 }, rows, {
        onProgress,
      });
      expect(bounds).to.deep.equal(bounds.toSorted((a, b) => a - b));
    }
  });

  it('is not misled by constant or dependent columns', async () => {
    const { data } = blobs({ rows: 200, columns: 2, groups: 2, gap: 20 });
    for (const extra of [() => 7, ([x, y]) => x + y]) {
      const rows = data.map((row) => [...row, extra(row)]);
      const labels = await (
        await fit({ meansInit: undefined, nComponents: 4, maxIter: 200 }, rows)
      ).predict(rows);
      expect(new Set(labels).size).to.equal(2);
    }
  });

  it('refuses what it cannot use', async () => {
    const refuses = (options, message) =>
      expectInputError(() => new BayesianGaussianMixture(options), message);
    refuses(
      { covarianceType: 'VEV' },
      /covarianceType must be one of 'full', 'tied', 'diag', 'spherical',/,
    );
    refuses({ noise: true }, /no option noise/);
    refuses({ weightConcentrationPrior: 0 }, /weightConcentrationPrior must be a number above 0/);
    await expectRejection(fit({ degreesOfFreedomPrior: 3 }), 'InputError', /must be above 3/);
    await expectRejection(fit({ meanPrior: [1] }), 'InputError', /meanPrior has 1 item, not 4/);
    await expectRejection(
      fit({ covarianceType: 'spherical', covariancePrior: -1 }),
      'InputError',
      /covariancePrior must be above 0/,
    );
    const saved = (await fit()).toJSON();
    expectInputError(() => GaussianMixture.load(saved), /It is a BayesianGaussianMixture/);
    delete saved.parameters.meanPrior;
    expectInputError(() => load(saved), /lacks a prior/);
  });
});
