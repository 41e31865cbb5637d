import { expect } from 'chai';
import fc from 'fast-check';
import { labelling, scoringOf } from '../../../src/algorithms/shared/tuned/scoring.js';
import { softSumming } from '../../../src/algorithms/shared/tuned/soft-summing.js';
import { repaysSplitting } from '../../../src/algorithms/shared/tuned/split-scoring.js';
import { hardSumming, summingCost, sumsFit } from '../../../src/algorithms/shared/tuned/summing.js';
import { product } from '../../../src/core/arrays.js';
import { rowsWithin } from '../../../src/gpu/runtime/device-rows.js';
import { Tile } from '../../../src/gpu/runtime/tile.js';

const traits = { hardware: true, work: 2 ** 39, fastFormWork: 2 ** 29, tensorCores: true };
const target = { traits, rows: 2 ** 22, iterations: 0 };

const soft = (measure, second, isSplit) => (sizes) =>
  softSumming(
    scoringOf(measure, 'evidence', sizes, target, { keepsScores: true, isSplit }),
    'responsibility',
    second,
    { cutoff: -60, whitens: true },
  );

/** Each with its moments, and the powers of two of its most clusters and columns. */
const PASSES = {
  'k-means': [(sizes) => hardSumming(labelling(sizes, target)), 'none', 16, 12],
  'a diagonal mixture': [soft('diagonal', 'diagonal'), 'diagonal', 12, 12],
  'a full mixture': [soft('triangular', 'dense'), 'dense', 12, 8],
};

const SPLIT_PASSES = {
  'c-means on tensor cores': [soft('dot', 'none', true), 'none', 12, 12],
  'a diagonal mixture on tensor cores': [soft('diagonal', 'diagonal', true), 'diagonal', 12, 12],
  'a full mixture on tensor cores': [soft('triangular', 'dense', true), 'dense', 12, 8],
};

/** What a pass asks of a real GPU for the largest tile that it can get. */
function recorded(summing, columns) {
  const [floats, groups, shaders] = [[], [], []];
  const scratch = (shape) => ({ shape, at: floats.push(product(shape)) });
  const dispatch = (shader, own) => {
    shaders.push(shader);
    groups.push(...own);
  };
  const gpu = { scratch, expect() {}, dispatch };
  const cost = summingCost(summing);
  const rows = Math.min(
    rowsWithin(2 ** 25, columns),
    rowsWithin(2 ** 25, cost.scratch),
    rowsWithin(traits.work, cost.work),
  );
  summing.record([new Tile(gpu, rows, { shape: [rows, columns] })], {});
  return { floats, groups, shaders };
}

const upTo = (power) =>
  fc.integer({ min: 0, max: 64 * power }).map((n) => Math.round(2 ** (n / 64)));

describe("a tuned pass of any size keeps within WebGPU's limits", () => {
  for (const [title, [make, second, mostClusters, mostColumns]] of Object.entries(PASSES)) {
    it(`for ${title}`, () => {
      const holds = (count, columns) => {
        fc.pre(sumsFit({ count, columns }, second));
        const { floats, groups } = recorded(make({ count, columns }), columns);
        for (const size of floats) expect(size).to.be.within(1, 2 ** 25);
        for (const size of groups) expect(size).to.be.within(1, 65_535).and.equal(Math.floor(size));
      };
      const examples = second === 'none' ? [[16_384, 768]] : [];
      return fc.assert(fc.property(upTo(mostClusters), upTo(mostColumns), holds), {
        seed: 1,
        numRuns: 1000,
        examples,
      });
    });
  }
});

describe('a split pass of any size keeps within the limits that tensor cores are asked for', () => {
  for (const [title, [make, second, mostClusters, mostColumns]] of Object.entries(SPLIT_PASSES)) {
    it(`for ${title}`, () => {
      const holds = async (count, columns) => {
        const repays = repaysSplitting({ columns, second }, count, { ...target, maySplit: true });
        fc.pre(repays && sumsFit({ count, columns }, second));
        const { floats, groups, shaders } = recorded(make({ count, columns }), columns);
        for (const size of floats) expect(size).to.be.within(1, 2 ** 27);
        for (const size of groups) expect(size).to.be.within(1, 65_535).and.equal(Math.floor(size));
        const split = new Set(shaders.filter(({ key }) => key.startsWith('split')));
        expect(split.size).to.equal(2);
        for (const shader of split) {
          const [, vectors] = /stage: array<vec4u, (\d+)>/.exec((await shader.source()).code);
          expect(16 * vectors).to.be.at.most(48 * 2 ** 10);
        }
      };
      const property = fc.asyncProperty(upTo(mostClusters), upTo(mostColumns), holds);
      return fc.assert(property, { seed: 1, numRuns: 200 });
    });
  }
});
