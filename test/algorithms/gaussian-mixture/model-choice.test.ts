import { expect } from 'chai';
import { Random } from '../../../src/core/random.js';
import { GaussianMixture, selectMixture } from '../../../src/index.js';
import { onEach } from '../../support/backends.js';
import { COVARIANCE_TYPES, quiet } from '../../support/data.js';

const CORNERS = [
  [0, 0],
  [8, 0],
  [4, 7],
];

function table(rows, rowOf, seed = 1) {
  const random = new Random(seed);
  return Array.from({ length: rows }, (_, i) => rowOf(i, random));
}

const inGroups = (i, random) => CORNERS[i % 3].map((center) => center + random.normal());
const oneHot = (level) => [0, 1, 2].map((own) => Number(own === level));

function bands(seed, degrees = 45) {
  const [cos, sin] = [Math.cos, Math.sin].map((of) => of((degrees * Math.PI) / 180));
  const rowOf = (i, random) => {
    const [along, across] = [10 * random.normal(), 0.5 * random.normal() + 4 * (i % 2)];
    return [along * cos - across * sin, along * sin + across * cos];
  };
  return table(600, rowOf, seed);
}

async function chosen(data, options) {
  const nComponents = [1, 2, 3, 4, 5];
  const { results } = await selectMixture(data, { nComponents, ...quiet, ...options });
  return results[0].nComponents;
}

const flagged = table(200, (i) => [(i % 2) * 100 + 2 * Math.sin(i), i % 2]);

onEach(
  'the choice of a mixture',
  (backend) => {
    it('keeps candidates with a 0/1 column, of every covariance type', async () => {
      for (const covarianceType of COVARIANCE_TYPES) {
        expect(await chosen(flagged, { nComponents: [1, 2], covarianceType, backend })).to.equal(2);
      }
    });

    it('gives rounded values no components of their own, and says so', async () => {
      const rounded = table(300, (_, random) => [Math.round(random.normal())]);
      const { best } = await selectMixture(rounded, { nComponents: [1, 5], backend, ...quiet });
      expect(best.weights).to.have.length(1);
      expect(best.warnings).to.have.length(1);
      expect(best.warnings[0].message).to.match(/5 full .*collapsed/);
    });

    it('finds two slanted bands', async () => {
      expect(await chosen(bands(1), { nComponents: [1, 2], backend })).to.equal(2);
    });

    it('finds them beside a far row too', async () => {
      for (const far of [1e4, 1e15]) {
        const data = [...bands(2), [far, 0]];
        const { best } = await selectMixture(data, { nComponents: [2, 3], backend, ...quiet });
        const sizes = best.weights.map((weight) => Math.round(weight * data.length));
        expect(sizes).to.have.members([300, 300, 1]);
      }
    });
  },
  ['cpu', 'headlessgl', 'webgpu'],
);

describe('the choice of a mixture', () => {
  it("reports the model's own BIC where regCovar already bounds the collapse", async () => {
    const options = { nComponents: [1, 2], regCovar: 0.1, ...quiet };
    const { results } = await selectMixture(flagged, options);
    expect(results.map(({ bic }) => Math.round(bic))).to.deep.equal([949, 2067]);
  });

  const TABLES = {
    'a column of coin tosses': [3, (i, r) => [...inGroups(i, r), Number(r.uniform() < 0.5)]],
    'a category in columns that sum to 1': [3, (i, r) => [...inGroups(i, r), ...oneHot(i % 3)]],
    'one far row, which is a component of its own': [
      4,
      (i, r) => (i ? inGroups(i, r) : [1e4, 1e4]),
    ],
    'a group of zeros': [2, (i, r) => [i % 3 ? 50 + 10 * r.normal() : 0, r.normal()]],
    'copies of a row within one group': [
      1,
      (i, r) => (i < 20 ? [0.5, 0.3] : [r.normal(), r.normal()]),
    ],
  };
  for (const [title, [groups, rowOf]] of Object.entries(TABLES)) {
    it(`finds the groups of a table with ${title}`, async () => {
      expect(await chosen(table(300, rowOf))).to.equal(groups);
    });
  }

  it('is not harmed by more restarts, which find more ways to collapse', async () => {
    const rounded = table(150, (i, random) => inGroups(i, random).map(Math.round));
    const options = { initParams: 'randomFromData', nInit: 20 };
    expect(await chosen(rounded, options)).to.equal(3);
    const model = await new GaussianMixture({ ...options, nComponents: 3 }).fit(rounded, quiet);
    expect(model.warnings).to.deep.equal([]);
  });

  it('warns when regCovar is wider than the data, and so hides its groups', async () => {
    const tiny = table(300, (i, random) => inGroups(i, random).map((value) => value * 1e-4));
    const { best } = await selectMixture(tiny, { nComponents: [1, 3], ...quiet });
    expect(best.warnings[0].message).to.match(/Lower regCovar/);
    expect(await chosen(tiny, { regCovar: 1e-14 })).to.equal(3);
  });

  it('warns when a candidate that might have won is too large to fit', async () => {
    const wide = table(20, (_, random) => Array.from({ length: 257 }, () => random.normal()));
    const options = { nComponents: 1, covarianceType: ['diag', 'full'], ...quiet };
    const { best } = await selectMixture(wide, options);
    expect(best.warnings[0].message).to.match(/1 full .*could not be fitted/);
  });
});

describe("a mixture's restarts", () => {
  const gainOfTwo = async (data, options) => {
    const one = await new GaussianMixture({ ...options, nComponents: 1 }).fit(data);
    const two = await new GaussianMixture({ ...options, nComponents: 2 }).fit(data);
    return (await one.bic(data)) - (await two.bic(data));
  };

  it('find two bands at any slant', async () => {
    for (const degrees of [0, 20, 45, 110]) {
      expect(await gainOfTwo(bands(degrees, degrees), { nInit: 2 })).to.be.above(700);
    }
  });

  it('find two groups beside a column in far larger units', async () => {
    const data = bands(1, 0).map(([along, across]) => [1000 * along, across]);
    expect(await gainOfTwo(data, { nInit: 2, covarianceType: 'diag' })).to.be.above(700);
  });
});
