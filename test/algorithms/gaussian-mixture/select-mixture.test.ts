import { expect } from 'chai';
import { assessFit } from '../../../src/algorithms/gaussian-mixture/assess.js';
import { assessSearch } from '../../../src/algorithms/gaussian-mixture/candidates.js';
import { checkSearch } from '../../../src/algorithms/gaussian-mixture/selection-options.js';
import { BackendError, GaussianMixture, selectMixture, upload } from '../../../src/index.js';
import { isFloat64, onEach, withTile } from '../../support/backends.js';
import { blobs, COVARIANCE_TYPES, quiet } from '../../support/data.js';
import { expectClose, expectRejection, rejection } from '../../support/expect.js';

const { data } = blobs({ rows: 300, columns: 2, groups: 3, gap: 8 });
const shapes = (results) => results.map((one) => `${one.nComponents} ${one.covarianceType}`);

/** One group, and a stuck reading that a second component collapses onto. */
const stuck = [...blobs({ rows: 60, columns: 2, groups: 1 }).data, ...Array(10).fill([30, 30])];

onEach('selectMixture', (backend) => {
  afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

  it('finds the model that made the data, as a separate fit would', async () => {
    const { best, results } = await selectMixture(data, {
      nComponents: [2, 3, 4],
      covarianceType: COVARIANCE_TYPES,
      backend,
    });
    expect(shapes(results)[0]).to.be.oneOf(['3 spherical', '3 tied']);
    expect(new Set(shapes(results)).size).to.equal(12);
    const { nComponents, covarianceType } = results[0];
    const alone = await new GaussianMixture({ nComponents, covarianceType, backend }).fit(data);
    expect(best.toJSON()).to.deep.equal(alone.toJSON());
    expect(results[0]).to.deep.equal({
      nComponents,
      covarianceType,
      bic: await alone.bic(data),
      aic: await alone.aic(data),
      icl: await alone.icl(data),
      converged: true,
    });
  });

  it('gives one Gaussian its closed-form criteria, counting weights as copies', async () => {
    const options = { nComponents: 1, regCovar: 0, sampleWeight: [3, 1, 0], backend };
    const [{ bic, aic, icl }] = (await selectMixture([0, 4, 100], options)).results;
    const deviance = 4 * (Math.log(2 * Math.PI * 3) + 1);
    const expected = [2 * Math.log(4), 4, 2 * Math.log(4)].map((penalty) => penalty + deviance);
    expectClose([bic, aic, icl], expected, isFloat64(backend) ? 1e-12 : 1e-5);
  });

  it('bounds what a collapse gains, reports impossible candidates last, and goes on', async () => {
    const options = { nComponents: [100, 2, 1], backend, ...quiet };
    const { best, results } = await selectMixture(stuck, options);
    expect(shapes(results)).to.deep.equal(['2 full', '1 full', '100 full']);
    expect(results[0].reason).to.match(/singular/);
    expect(results[0].bic).to.be.above((await best.bic(stuck)) + 300);
    expect(best.warnings.map(({ code }) => code)).to.deep.equal(['degenerate']);
    expect(results[2].reason).to.match(/only 70 rows/);
    expect(results[2]).to.include({ bic: Infinity, aic: Infinity, icl: Infinity });
  });

  it('uploads once, and leaves a given upload to its owner', async () => {
    const { load } = backend;
    let loads = 0;
    backend.load = (...args) => {
      loads++;
      return load.apply(backend, args);
    };
    try {
      const options = { nComponents: [2, 3] };
      const { results } = await selectMixture(data, { ...options, backend });
      expect(loads).to.equal(1);
      const uploaded = await upload(data, { backend });
      const again = await selectMixture(uploaded, options);
      expect(again.results).to.deep.equal(results);
      expect(again.best.backend).to.equal(backend.name);
      expect(await again.best.predict(uploaded)).to.have.length(300);
      uploaded.dispose();
      expect(loads).to.equal(2);
    } finally {
      backend.load = load;
    }
  });

  it('ends at an abort', async () => {
    const controller = new AbortController();
    const seen = new Set();
    const onProgress = ({ candidate }) => {
      seen.add(candidate);
      if (candidate === 2) controller.abort('enough');
    };
    const search = selectMixture(data, { signal: controller.signal, onProgress, backend });
    expect(await rejection(search)).to.equal('enough');
    expect([...seen]).to.deep.equal([1, 2]);
  });
});

onEach(
  'selectMixture, when the device fails a candidate,',
  (healthy) => {
    /** Searches on a device that refuses its turn once, in the second candidate. */
    async function searchWithFailure(named) {
      const backend = withTile(healthy, healthy.gpu.tile);
      const uploaded = await upload(data, { backend });
      const warnings = [];
      const onProgress = ({ candidate }) => {
        if (candidate !== 2) return;
        backend.gpu.turn = async () => {
          delete backend.gpu.turn;
          throw new BackendError('Out of memory.');
        };
      };
      const selection = await selectMixture(uploaded, {
        nComponents: [2, 3, 4],
        backend: named ? backend : 'auto',
        onProgress,
        onWarning: ({ code }) => warnings.push(code),
      }).finally(() => uploaded.dispose());
      return { ...selection, warnings };
    }

    it('reports it, if the device was named', async () => {
      const { best, results } = await searchWithFailure(true);
      expect(results[2]).to.include({ nComponents: 3, reason: 'Out of memory.' });
      expect(best.backend).to.equal(healthy.name);
    });

    it("begins again elsewhere with 'auto'", async () => {
      const { best, warnings } = await searchWithFailure(false);
      expect([best.weights.length, best.backend, warnings]).to.deep.equal([3, 'cpu', ['fallback']]);
    });
  },
  ['headlessgl'],
);

describe('selectMixture', () => {
  it('ranks by the criterion, and ICL prefers one component for groups that overlap', async () => {
    const { samples } = GaussianMixture.fromParameters({
      weights: [0.5, 0.5],
      means: [[0], [2.5]],
      covariances: [1, 1],
      covarianceType: 'spherical',
    }).sample(2000);
    for (const [criterion, winner] of Object.entries({ bic: 2, aic: 2, icl: 1 })) {
      const { best, results } = await selectMixture(samples, { nComponents: [1, 2], criterion });
      expect(best.weights).to.have.length(winner);
      expect(results[0].nComponents).to.equal(winner);
      expect(results[0][criterion]).to.be.below(results[1][criterion]);
    }
  });

  it('tries 1 to 10 full components by default, and each candidate once', async () => {
    const { results } = await selectMixture(data);
    expect(shapes(results)).to.have.members(Array.from({ length: 10 }, (_, i) => `${i + 1} full`));
    const staged = { nComponents: Int32Array.of(3, 3), pipeline: 'staged', backend: 'cpu' };
    expect(shapes((await selectMixture(data, staged)).results)).to.deep.equal(['3 diag']);
  });

  it("sizes 'auto' by all the candidates that can be fitted", () => {
    const summary = { rows: 1000, weightedRows: 1000, columns: 4 };
    const search = checkSearch({ nComponents: [2, 5, 2000] });
    const [two, five] = search.candidates.slice(0, 2).map((one) => assessFit(one, summary).work);
    expect(assessSearch(search, summary).work).to.equal(two + five);
  });

  it('tells which candidate each iteration belongs to', async () => {
    const steps = [];
    const onProgress = async (progress) => {
      const { candidate, nCandidates, covarianceType, iteration, parameters } = progress;
      expect((await parameters()).means).to.have.length(progress.nComponents);
      steps.push(`${candidate}/${nCandidates} ${covarianceType} ${iteration}`);
    };
    const covarianceType = ['tied', 'diag'];
    await selectMixture(data, { nComponents: 2, covarianceType, maxIter: 2, tol: 0, onProgress });
    expect(steps).to.deep.equal(['1/2 tied 1', '1/2 tied 2', '2/2 diag 1', '2/2 diag 2']);
  });

  it('warns once for all that did not converge', async () => {
    const { warn } = console;
    const lines = [];
    console.warn = (line) => lines.push(line);
    try {
      await selectMixture(data, { maxIter: 1, tol: 0 });
      const { best } = await selectMixture(data, { nComponents: [1, 2, 3], maxIter: 1 });
      expect(best.warnings.map(({ code }) => code)).to.deep.equal(['not-converged']);
    } finally {
      console.warn = warn;
    }
    expect(lines).to.have.length(1);
    expect(lines[0]).to.match(/3 of 3 candidates did not converge/);
  });

  it('ends when a callback throws', async () => {
    const onProgress = ({ candidate }) => {
      if (candidate === 2) throw new RangeError('mine');
    };
    await expectRejection(selectMixture(data, { onProgress }), 'RangeError', /^mine$/);
  });

  it('says what is wrong with its options', async () => {
    const refuses = (options, message) =>
      expectRejection(selectMixture(data, options), 'InputError', message);
    await refuses({ n_components: [1] }, /selectMixture.*Did you mean nComponents/);
    await refuses({ max_iter: 5 }, /Did you mean maxIter/);
    await refuses({ nComponents: [] }, /nComponents must be .*at least one/);
    await refuses({ nComponents: [1, 2.5] }, /nComponents.1 must be a whole number.*2\.5/);
    await refuses({ nComponents: '1-10' }, /nComponents must be a whole number.*list/);
    await refuses({ covarianceType: ['full', 'round'] }, /covarianceType.1 must be one of/);
    await refuses({ criterion: 'BIC' }, /criterion must be one of 'bic'/);
    await refuses({ pipeline: 'staged', covarianceType: ['diag', 'full'] }, /staged/);
    await refuses({ sampleWeight: [1] }, /^sampleWeight has 1 value/);
  });

  it('rejects bad data', () =>
    expectRejection(selectMixture([1, NaN]), 'InputError', /^The data has NaN at row 1/));

  it('rejects when no candidate can be used, with the reason of the smallest', () =>
    expectRejection(
      selectMixture([1, 1, 1], { nComponents: [9, 4] }),
      'InputError',
      /every candidate.*nComponents 4.*only 3 rows/,
    ));

  it('rejects when its back end is missing', () =>
    expectRejection(selectMixture(data, { backend: 'webgl2' }), 'BackendError', /webgl2/));
});
