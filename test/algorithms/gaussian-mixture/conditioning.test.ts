import { expect } from 'chai';
import { inverse, Matrix } from 'ml-matrix';
import { forEachPattern } from '../../../src/algorithms/gaussian-mixture/missing-patterns.js';
import { range, total } from '../../../src/core/arrays.js';
import { Random } from '../../../src/core/random.js';
import { Task } from '../../../src/core/task.js';
import { GaussianMixture, upload } from '../../../src/index.js';
import { isFloat64, onEach } from '../../support/backends.js';
import { COVARIANCE_TYPES, quiet } from '../../support/data.js';
import { expectClose, expectInputError, expectRejection, rejection } from '../../support/expect.js';
import { randomMixture } from '../../support/mixtures.js';

const modelOf = (parameters, backend = 'reference') =>
  GaussianMixture.fromParameters(parameters, { backend });

function covarianceOf({ covarianceType, covariances, means }, m) {
  if (covarianceType === 'diag') return Matrix.diag(covariances[m]);
  if (covarianceType === 'spherical') return Matrix.eye(means[0].length).mul(covariances[m]);
  return new Matrix(covarianceType === 'tied' ? covariances : covariances[m]);
}

/** Each component's μ_r + Σ_rg Σ_gg⁻¹ (x − μ_g) and Σ_rr − Σ_rg Σ_gg⁻¹ Σ_gr. */
function textbook(parameters, given, values) {
  return parameters.means.map((mean, m) => {
    const rest = range(mean.length).filter((d) => !given.includes(d));
    const block = (rows, columns) => covarianceOf(parameters, m).selection(rows, columns);
    const slope = block(rest, given).mmul(inverse(block(given, given)));
    const shift = slope.mmul(Matrix.columnVector(given.map((d, i) => values[i] - mean[d])));
    return {
      mean: rest.map((d, r) => mean[d] + shift.get(r, 0)),
      covariance: block(rest, rest).sub(slope.mmul(block(given, rest))),
    };
  });
}

const withHoles = (rows, share, random = new Random(1)) =>
  rows.map((row) => row.map((value) => (random.uniform() < share ? NaN : value)));

onEach('conditioning', (backend) => {
  for (const type of COVARIANCE_TYPES) {
    it(`agrees with the integral of a ${type} mixture's joint density`, async () => {
      const parameters = randomMixture(type, { count: 3, columns: 3 });
      // The trapezoid rule converges geometrically for a Gaussian.
      const STEP = 0.4;
      const axis = range(61).map((i) => STEP * (i - 30));
      const grid = axis.flatMap((a) => axis.map((b) => [a, b]));
      const joint = await modelOf(parameters).scoreSamples(grid.map(([a, b]) => [a, 0.7, b]));
      const mass = total(joint.map(Math.exp));
      const mean = (d) => total(joint.map((log, i) => grid[i][d] * Math.exp(log))) / mass;

      const model = modelOf(parameters, backend);
      expectClose(
        await model.conditional([1], [0.7]).scoreSamples(grid),
        joint.map((log) => log - Math.log(mass * STEP ** 2)),
        isFloat64(backend) ? 1e-9 : 1e-4,
      );
      expectClose((await model.impute([[NaN, 0.7, NaN]])).data, [mean(0), 0.7, mean(1)], 1e-9);
    });
  }

  it('recovers a line between timestamps and millionths from a fit', async () => {
    const random = new Random(1);
    const line = (time) => 2e-6 + (time - 1.7e12) * 1e-13;
    const rows = range(500).map((i) => 1.7e12 + 6e4 * i);
    const data = rows.map((time) => [time, line(time) + 1e-8 * random.normal(), 5]);
    const options = { nComponents: 2, regCovar: 1e-24, backend };
    const model = await new GaussianMixture(options).fit(data, quiet);
    const filled = await model.impute([
      [rows[100], NaN, NaN],
      [NaN, line(rows[400]), 5],
    ]);
    expect(filled.get(0, 1)).to.be.closeTo(line(rows[100]), 3e-9);
    expect(filled.get(0, 2)).to.equal(5);
    expect(filled.get(1, 0)).to.be.closeTo(rows[400], 3e4);
  });

  it('gives a usable mixture far from every component', async () => {
    const model = modelOf(randomMixture('full', { count: 3, columns: 3 }), backend);
    for (const far of [1e3, -1e9, 1e99]) {
      const given = model.conditional([0], [far]);
      expect(given.weights.toSorted((a, b) => a - b)).to.deep.equal([0, 0, 1]);
      const likeliest = given.weights.indexOf(1);
      const mean = given.means[likeliest];
      expect([...(await given.predict([mean]))]).to.deep.equal([likeliest]);
      expect(await given.score([mean])).to.be.within(-5, 5);
      expectClose((await model.impute([[far, NaN, NaN]])).data, [far, ...mean], 1e-12);
    }
  });
});

describe('conditional', () => {
  for (const type of COVARIANCE_TYPES) {
    it(`has the closed form, and keeps the type ${type}`, () => {
      const parameters = randomMixture(type, { count: 3, columns: 5 });
      const given = modelOf(parameters).conditional(Int32Array.of(3, 0), [0.5, -1]);
      const { weights, means, covariances } = given;
      textbook(parameters, [3, 0], [0.5, -1]).forEach(({ mean, covariance }, m) => {
        const own = covarianceOf({ covarianceType: type, means, covariances }, m);
        expectClose(means[m], mean, 1e-12);
        expectClose(own.to2DArray(), covariance.to2DArray(), 1e-12);
      });
      const inTwoSteps = modelOf(parameters).conditional([0], [-1]).conditional([2], [0.5]);
      expectClose(inTwoSteps.weights, weights, 1e-12);
      expect(GaussianMixture.load(JSON.stringify(given)).means).to.deep.equal(means);
      expectClose(
        modelOf(parameters).conditional([], []).covariances,
        parameters.covariances,
        1e-12,
      );
    });
  }

  it("does not depend on the columns' units", async () => {
    const plain = randomMixture('full', { count: 3, columns: 4 });
    const [origin, unit] = [
      [1.7e12, 0, 1e-3, 0],
      [1e6, 1e-6, 1e-6, 1e30],
    ];
    const convert = (row) => row.map((value, d) => origin[d] + unit[d] * value);
    const scaled = modelOf({
      ...plain,
      means: plain.means.map(convert),
      covariances: plain.covariances.map((matrix) =>
        matrix.map((row, i) => row.map((value, j) => value * unit[i] * unit[j])),
      ),
    });
    const [time, small] = convert([0.5, -1]);
    const expected = modelOf(plain).conditional([0, 1], [0.5, -1]);
    expectClose(scaled.conditional([0, 1], [time, small]).weights, expected.weights, 1e-9);
    const rows = withHoles(modelOf(plain).sample(50).samples.to2DArray(), 0.5);
    const filled = (await scaled.impute(rows.map(convert))).to2DArray();
    expectClose(
      filled.map((row) => row.map((value, d) => (value - origin[d]) / unit[d])),
      (await modelOf(plain).impute(rows)).to2DArray(),
      1e-8,
    );
  });

  it('solves for a column that is the sum of others, in any order', async () => {
    const { samples } = modelOf(randomMixture('full', { count: 1, columns: 2 })).sample(100);
    const rows = samples.to2DArray().map(([a, b]) => [1e3 * a, b, 1e3 * a + b, b]);
    const model = await new GaussianMixture({ regCovar: 0 }).fit(rows, quiet);
    const given = model.conditional([3, 2, 1], [2, 502, 2]);
    expectClose(given.means, [500], 1e-6);
    expect(given.covariances[0][0][0]).to.be.within(1e-30, 1e-4);
    expectClose(model.conditional([2, 3], [502, 2]).sample().samples.data, [500, 2], 1e-4);
  });

  it('keeps the weights where the given column tells nothing, however far out', () => {
    const model = modelOf({
      covarianceType: 'spherical',
      weights: [0.25, 0.75, 0],
      means: [
        [0, 1],
        [0, 2],
        [1e100, 3],
      ],
      covariances: [1e-200, 1e-200, 1],
    });
    for (const far of [1, 1e100]) {
      expectClose(model.conditional([0], [far]).weights, [0.25, 0.75, 0], 1e-12);
    }
  });

  it("keeps the model's back end, and drops its start", async () => {
    const rows = modelOf(randomMixture('diag', { count: 1, columns: 2 })).sample(9).samples;
    const model = await new GaussianMixture({ meansInit: [[0, 0]], backend: 'reference' }).fit(
      rows,
    );
    const given = model.conditional([0], [1]);
    expect([given.backend, given.nFeatures]).to.deep.equal(['none', 1]);
    expect((await given.fit([1, 2, 3])).backend).to.equal('reference');
  });

  it('says what is wrong with its arguments', () => {
    const model = modelOf(randomMixture('full', { count: 2, columns: 3 }));
    const refuses = (indices, values, message) =>
      expectInputError(() => model.conditional(indices, values), message);
    refuses(0, 1, /indices is 0.*array/);
    refuses([3], [1], /indices\[0\] is 3.*3 columns.*0 to 2/);
    refuses([0, -1], [1, 1], /indices\[1\] is -1/);
    refuses(['0'], [1], /the string "0"/);
    refuses([1, 1], [1, 1], /1 twice/);
    refuses([0, 1, 2], [1, 1, 1], /every column.*scoreSamples/);
    refuses([0, 1], [1], /2 columns, but values has 1/);
    refuses([0], undefined, /values is undefined/);
    refuses([0], [NaN], /values\[0\] is NaN/);
    expect(() => new GaussianMixture().conditional([0], [1])).to.throw(/not fitted/);
  });
});

describe('impute', () => {
  const line = {
    weights: [1],
    means: [[0, 10]],
    covariances: [
      [
        [1, 2],
        [2, 8],
      ],
    ],
  };

  for (const type of COVARIANCE_TYPES) {
    it(`fills each row of ${type} data with its conditional's mean, and changes nothing else`, async () => {
      const model = modelOf(randomMixture(type, { count: 3, columns: 11 }));
      const rows = withHoles(model.sample(200).samples.to2DArray(), 0.15);
      rows[0].fill(NaN);
      rows[1].splice(0, 3, -0, Number.MIN_VALUE, NaN);
      const data = Float64Array.from(rows.flat());
      const filled = await model.impute({ data, columns: 11 });
      expect([...data]).to.deep.equal(rows.flat());
      rows.forEach((row, i) => {
        const given = range(11).filter((d) => !Number.isNaN(row[d]));
        const [before, after] = [row, filled.getRow(i)].map((all) => given.map((d) => all[d]));
        expect(after).to.deep.equal(before);
        if (given.length === 11) return;
        const { weights, means } = i === 0 ? model : model.conditional(given, before);
        const mean = Matrix.rowVector(weights).mmul(new Matrix(means)).getRow(0);
        const holes = filled.getRow(i).filter((_, d) => !given.includes(d));
        expectClose(holes, mean, 1e-12);
      });
    });
  }

  it('takes every form of data', async () => {
    const model = modelOf(line, 'auto');
    const rows = [
      [1, NaN],
      [NaN, 14],
    ];
    const forms = [
      rows,
      rows.map((row) => Float32Array.from(row)),
      new Matrix(rows),
      { data: rows.flat(), columns: 2 },
      { data: Float32Array.from(rows.flat()), columns: 2 },
    ];
    for (const form of forms) expectClose((await model.impute(form)).data, [1, 12, 1, 14], 1e-14);
    const uploaded = await upload([[1, 2]]);
    (await model.impute(uploaded)).data.fill(0);
    expect((await model.impute(uploaded)).to2DArray()).to.deep.equal([[1, 2]]);
    uploaded.dispose();
    const single = await new GaussianMixture().fit([1, 3]);
    expectClose((await single.impute([NaN, 7])).data, [2, 7], 1e-14);
  });

  it('takes only NaN as missing, and names what is wrong', async () => {
    const refuses = (data, message, options) =>
      expectRejection(modelOf(line).impute(data, options), 'InputError', message);
    for (const bad of [null, undefined, '', Infinity]) {
      await refuses([[NaN, bad]], /row 0, column 1.*NaN/);
    }
    await refuses([1, NaN], /pass \[\[1, NaN\]\]/);
    await refuses([], /empty/);
    await refuses([[1, NaN]], /no option sampleWeight/, { sampleWeight: [1] });
    await expectRejection(new GaussianMixture().impute([1]), 'NotFittedError', /fit/);
  });

  it('refuses a mean that overflows', async () => {
    const covariance = [
      [1e-240, 0.5],
      [0.5, 1e240],
    ];
    const model = modelOf({ ...line, covariances: [covariance] });
    await expectRejection(model.impute([[1e100, NaN]]), 'InputError', /Row 0.*column 1/);
    expectInputError(() => model.conditional([0], [1e100]), /beyond/);
  });

  it('visits each pattern once, with all its rows', async () => {
    const patterns = withHoles(Array(300).fill(Array(20).fill(1)), 0.1);
    const rows = range(3000).map((i) => patterns[(i * 7) % 300]);
    const expected = new Map();
    rows.forEach((row, i) => {
      if (row.includes(NaN)) expected.set(row.join(), [...(expected.get(row.join()) ?? []), i]);
    });
    const visits = [];
    const grid = { rows: 3000, columns: 20, values: Float64Array.from(rows.flat()) };
    await forEachPattern(grid, new Task(), async (alike) => void visits.push(alike.join()));
    expect(visits).to.have.members([...expected.values()].map((alike) => alike.join()));
  });

  for (const [title, share] of Object.entries({ 'one pattern': 0, 'many patterns': 0.3 })) {
    it(`lets a timer abort it amid ${title}`, async () => {
      const model = modelOf(randomMixture('tied', { count: 2000, columns: 24 }));
      const rows = withHoles(Array(10_000).fill([NaN, ...Array(23).fill(0)]), share);
      const signal = AbortSignal.timeout(150);
      expect(await rejection(model.impute(rows, { signal }))).to.equal(signal.reason);
    });
  }
});
