import { expect } from 'chai';
import { determinant, EigenvalueDecomposition, inverse, Matrix } from 'ml-matrix';
import { GaussianMixture, load, selectMixture } from '../../../src/index.js';
import { isFloat64, onEach } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';
import { MCLUST, matrixOf, tableOf } from '../../support/family.js';

const TYPES = Object.keys(MCLUST.iris.plain);
const IRIS = tableOf('iris');

/** A group's covariance, with its rows weighted by their shares. */
function spreadOf(rows, shares) {
  const size = shares.reduce((sum, share) => sum + share);
  const mean = Matrix.rowVector(shares).mmul(rows).div(size).getRow(0);
  const gaps = new Matrix(rows).subRowVector(mean);
  return {
    size,
    mean,
    spread: gaps.transpose().mmul(gaps.clone().mulColumnVector(shares)).div(size),
  };
}

/** The start of make.R: the moments of the table's classes. */
function startOf(rows, classes, covarianceType) {
  const labels = classes.flatMap((size, m) => Array(size).fill(m));
  const groups = classes.map((_, m) =>
    spreadOf(
      rows,
      labels.map((label) => Number(label === m)),
    ),
  );
  const weightsInit = classes.map((size) => size / rows.length);
  const spreads = groups.map(({ spread }) => spread);
  const pooled = spreads.reduce(
    (sum, one, m) => sum.add(Matrix.mul(one, weightsInit[m])),
    Matrix.mul(spreads[0], 0),
  );
  const [, precisionsInit] = [
    [/II$/, spreads.map((one) => one.rows / one.trace())],
    [/I$/, spreads.map((one) => one.diag().map((variance) => 1 / variance))],
    [/EEE/, inverse(pooled).to2DArray()],
    [/./, spreads.map((one) => inverse(one).to2DArray())],
  ].find(([pattern]) => pattern.test(covarianceType));
  const meansInit = groups.map(({ mean }) => mean);
  return { nComponents: 3, covarianceType, weightsInit, meansInit, precisionsInit };
}

onEach(
  "mclust's fourteen models",
  (backend) => {
    const isExact = isFloat64(backend);
    const settings = { backend, regCovar: 0, tol: isExact ? 1e-9 : 1e-7, maxIter: 1000 };
    for (const name of process.env.SUITE === 'quick' && !isExact ? [] : ['iris', 'wine']) {
      const rows = tableOf(name);
      const { classes, ...ends } = MCLUST[name];
      for (const [kind, fits] of Object.entries(ends)) {
        it(`reach its log-likelihoods on ${name}: ${kind}`, async () => {
          // With noise, mclust gives up on three of its fits.
          const ended = Object.entries(fits).filter(([, fit]) => fit.logLikelihood !== null);
          expect(ended.length).to.be.above(11);
          for (const [type, expected] of ended) {
            const options = {
              ...startOf(rows, classes, type),
              ...settings,
              noise: kind === 'noise',
            };
            const model = await new GaussianMixture(options).fit(rows, quiet);
            const score = await model.score(rows);
            const theirs = expected.logLikelihood / rows.length;
            // mclust's VVE stops short of a maximum. A test below shows that ours does not.
            if (type === 'VVE') expect(score, type).to.be.above(theirs);
            else expect(score, type).to.be.closeTo(theirs, isExact ? 1e-6 : 1e-5);
            const parameters = (await model.aic(rows)) / 2 + score * rows.length;
            expect(parameters, type).to.be.closeTo(expected.freeParameters, 1e-6);
          }
        });
      }
    }

    it('make the same iterations as the CPU', async () => {
      for (const type of ['EII', 'VEI', 'EVE', 'VEV']) {
        const options = { ...startOf(IRIS, [50, 50, 50], type), maxIter: 3, tol: 0 };
        const model = await new GaussianMixture({ ...options, backend }).fit(IRIS);
        const expected = await new GaussianMixture({ ...options, backend: 'reference' }).fit(IRIS);
        expectClose([model.means, model.covariances], [expected.means, expected.covariances], 1e-5);
      }
    });
  },
  ['cpu', 'headlessgl', 'webgpu'],
);

describe('a mixture of the family', () => {
  const fit = (options, rows = IRIS) =>
    new GaussianMixture({ nComponents: 3, backend: 'cpu', ...options }).fit(rows, quiet);

  it('has in common just what its name says, whatever regCovar is', async () => {
    for (const type of TYPES) {
      const model = await fit({ covarianceType: type, regCovar: 0.01 });
      const [a, b] = [0, 1].map((m) => matrixOf(model, type, m));
      const volume = (matrix) => determinant(matrix) ** (1 / 4);
      const shape = (matrix) =>
        new EigenvalueDecomposition(matrix, { assumeSymmetric: true }).realEigenvalues.map(
          (value) => value / volume(matrix),
        );
      const areSame = [
        Math.abs(volume(a) / volume(b) - 1),
        Matrix.sub([shape(a)], [shape(b)]).norm(),
        a.mmul(b).sub(b.mmul(a)).norm(),
      ].map((gap) => gap < 1e-9);
      expect(areSame, type).to.deep.equal(Array.from(type, (letter) => letter !== 'V'));
    }
  });

  it('ends where no turn of the shared axes of VVE would raise the likelihood', async () => {
    const model = await fit({ covarianceType: 'VVE', regCovar: 0, tol: 1e-12, maxIter: 1000 });
    const shares = await model.predictProba(IRIS);
    // The gradient is Σ n·(Σ⁻¹S − SΣ⁻¹).
    const gradient = Matrix.zeros(4, 4);
    for (const m of [0, 1, 2]) {
      const { size, spread } = spreadOf(IRIS, shares.getColumn(m));
      const product = inverse(matrixOf(model, 'VVE', m))
        .mmul(spread)
        .mul(size);
      gradient.add(product).sub(product.transpose());
    }
    expect(gradient.norm()).to.be.below(1e-3);
  });

  it('never loses likelihood, in columns of very different units', async () => {
    const wine = tableOf('wine').map((row) => row.slice(7).map((x, d) => x * 100 ** (d - 2)));
    for (const covarianceType of TYPES) {
      const objectives = [];
      const options = {
        nComponents: 3,
        covarianceType,
        regCovar: 0,
        maxIter: 10,
        tol: 0,
        backend: 'cpu',
      };
      const onProgress = ({ objective }) => objectives.push(objective);
      await new GaussianMixture(options).fit(wine, { onProgress, ...quiet });
      const falls = objectives.filter((value, i) => value < objectives[i - 1] - 1e-9);
      expect(falls, covarianceType).to.deep.equal([]);
    }
  });

  it('fits one column, constant and dependent columns, and too few rows', async () => {
    const tables = [
      IRIS.map(([x]) => [x]),
      IRIS.map(([x, y]) => [x, 7, y, x + y]),
      [
        [1, 2],
        [1, 2],
        [3, 5],
      ],
    ];
    for (const covarianceType of TYPES) {
      for (const rows of tables) {
        for (const regCovar of [0, 1e-6]) {
          const model = await fit({ covarianceType, regCovar, maxIter: 3 }, rows);
          const score = await load(JSON.stringify(model)).score(rows);
          expect(score, covarianceType).to.satisfy(Number.isFinite);
        }
      }
    }
  });

  it('warns of a collapse that its constraint would hide', async () => {
    const { data } = blobs({ rows: 100, columns: 2, groups: 1 });
    const rows = data.map(([x, y], i) => [x * (1 + 5 * (i % 2)), y, 100 * (i % 2)]);
    for (const covarianceType of TYPES.slice(2)) {
      const { warnings } = await fit({ covarianceType, nComponents: 2 }, rows);
      expect(warnings[0].message, covarianceType).to.match(
        /Components 0, 1 have a covariance that is singular/,
      );
    }
  });

  it('goes on from a saved model as if it had not stopped', async () => {
    const options = { covarianceType: 'EVE', standardize: true, tol: 0 };
    const saved = JSON.stringify(await fit({ ...options, maxIter: 3 }));
    const resumed = await load(saved, { warmStart: true, backend: 'cpu' }).fit(IRIS);
    expectClose(resumed.covariances, (await fit({ ...options, maxIter: 6 })).covariances, 1e-9);
  });

  it('conditions to the basic type of its layout', async () => {
    const model = await fit({ covarianceType: 'EEV' });
    const { weights, means, covariances } = model;
    const given = model.conditional([0], [6]);
    const expected = GaussianMixture.fromParameters({ weights, means, covariances }).conditional(
      [0],
      [6],
    );
    expect(given.toJSON().options.covarianceType).to.equal('full');
    expectClose(
      [given.weights, given.covariances],
      [expected.weights, expected.covariances],
      1e-12,
    );
  });

  it('gets a second round in a search, unlike the same model under its basic name', async () => {
    const search = (covarianceType) =>
      selectMixture(IRIS, { covarianceType, nComponents: 4, backend: 'cpu', ...quiet });
    const [basic, named] = [await search('diag'), await search('VVI')];
    const limit = await (
      await fit({ covarianceType: 'diag', nComponents: 4, tol: 1e-10, maxIter: 1000 })
    ).bic(IRIS);
    expect(named.results[0].bic - limit).to.be.below((basic.results[0].bic - limit) / 10);
    expectClose(await named.best.bic(IRIS), named.results[0].bic, 1e-12);
    expect(named.best.toJSON().options).to.include({ initParams: 'kmeans', nInit: 1, tol: 1e-3 });
  });

  it('finds slanted bands in a long table under every model that can hold them', async () => {
    const { data } = blobs({ rows: 4200, columns: 2, groups: 1 });
    const bands = data.map(([x, y], i) => [30 * x, 30 * x + y + 10 * (i % 2)]);
    const covarianceType = ['EEE', 'VEE', 'EEV', 'VVV'];
    const options = { covarianceType, nComponents: 2, maxIter: 5, tol: 0, backend: 'cpu' };
    const bics = (await selectMixture(bands, options)).results.map(({ bic }) => bic);
    const whole = await (await fit({ nComponents: 1 }, bands)).bic(bands);
    expect(Math.max(...bics)).to.be.below(whole - bands.length);
  });

  it("is chosen by 'all' as mclust chooses it", async () => {
    const options = { covarianceType: 'all', nComponents: [1, 2, 3], backend: 'cpu' };
    const { best, results } = await selectMixture(IRIS, options);
    expect(results).to.have.length(42);
    const named = results.slice(0, 2).map((one) => `${one.covarianceType},${one.nComponents}`);
    expect(named).to.deep.equal(['VEV,2', 'VEV,3']);
    expectClose([results[0].bic, await best.bic(IRIS)], [561.7285, 561.7285], 1e-6);
  });
});
