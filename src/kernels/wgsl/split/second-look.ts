// A product loses a score's digits where its terms are far larger than their sum. Such a score is
// measured again by differences, unless the row is surely too far from the cluster for it to matter.

import { roundUp } from '../../../core/arrays.js';
import { type Factors, factorRows, NEVER, SECOND_OF, vectorsIn } from '../layout.js';
import { LEAST_DISTANCE } from '../product/folds.js';
import { powerOfTwoWithin } from '../product/tiles.js';
import { each } from '../text.js';
import { roundingOf } from './product.js';
import { SUBGROUP, statisticBlocks } from './tiles.js';

/** A mixture's score is also trusted if its terms are this small, since it then errs by under 1e-5 a column. */
const smallTerms = (columns: number): number => Math.min(64 * columns, 1024);

/** A thread takes some columns. */
function plainPart(columns: number, factors: Factors): string {
  const factor =
    factors === 'none' ? 'u32(settings.columnFacts) + d' : 'u32(settings.factors) + d * width + k';
  return `
    for (var d = member; d < ${columns}; d += ${SUBGROUP}) {
      let z = gapAt(row, k, d) * scalarAt(4 * ${factor});
      sum += z * z;
    }`;
}

/** A thread takes some vectors of W(x − μ). Where those are few, several threads share one's columns. */
function triangularPart(columns: number): string {
  const perBlock = factorRows(columns) / 4;
  const vectors = roundUp(vectorsIn(columns), perBlock);
  const sharers = powerOfTwoWithin(SUBGROUP / vectors);
  return `
    for (var turn = 0u; turn < ${Math.ceil((vectors * sharers) / SUBGROUP)}; turn++) {
      let vector = (turn * ${SUBGROUP} + member) / ${sharers};
      var z = vec4f();
      for (var step = 0u; step < ${Math.ceil(columns / sharers)}; step++) {
        let d = step * ${sharers} + member % ${sharers};
        let at = ((vector / ${perBlock} * ${columns} + d) * width + k) * ${perBlock} + vector % ${perBlock};
        let term = gapAt(row, k, d) * parameters[u32(settings.factors) + at];
        z += select(vec4f(), term, d < ${columns} && vector < ${vectors});
      }
      ${each(Math.log2(sharers), (i) => `z += subgroupShuffleXor(z, ${2 ** i});`)}
      sum += dot(z, z) / ${sharers};
    }`;
}

/** Defines `exactScore`, without the bias, which each `member` of a subgroup must call. */
export function exactScore(columns: number, factors: Factors): string {
  return `
    fn gapAt(row: u32, k: u32, d: u32) -> f32 { return data[row * ${columns} + d] - scalarAt(d * u32(settings.width) + k); }
    fn exactScore(row: u32, k: u32, member: u32) -> vec4f {
      let width = u32(settings.width);
      var sum = 0.0;
      ${factors === 'triangular' ? triangularPart(columns) : plainPart(columns, factors)}
      return clamp(subgroupAdd(vec4f(sum)), vec4f(${LEAST_DISTANCE}), vec4f(1e30));
    }`;
}

/** The parts of a shader that doubts its scores, as WGSL. */
export interface Doubting {
  readonly functions: string;
  readonly declare: string;
  /** Takes note of the first sight of cluster `k`'s `score`, which has these `facts`. */
  readonly note: string;
  /** After all clusters: whether the subgroup must take a second look at some score. */
  readonly decide: string;
  /**
   * Mends `score0`, `score1` and so on, which have `facts0`, `facts1` and so on, of the thread's clusters
   * from `k`. The whole subgroup runs it, and counts its `looks`.
   */
  mend(clusters: number): string;
}

/**
 * So many neighbouring `sharers` take the same four rows. No row's least score is above its `ceiling`, and
 * a responsibility that is surely below e^`cutoff` is left as it is. Distances all matter.
 */
export function doubting(columns: number, factors: Factors, sharers: number): Doubting {
  const blocks = statisticBlocks({ columns, second: SECOND_OF[factors] });
  const isMixture = factors !== 'none';
  // A long sum is cut off more often, and so may cancel less.
  const cancelled = Math.min(Math.max(512 / blocks, 8), 32);
  const rounding = roundingOf(blocks);
  const bias = 'scalarAt(4 * u32(settings.biases) + min(k, u32(settings.width) - 1))';
  const share = (name: string): string =>
    each(
      Math.log2(sharers),
      (i) => `${name} = min(${name}, subgroupShuffleXor(${name}, ${2 ** i}));`,
    );
  return {
    functions: `
      fn biasOf(k: u32) -> f32 { return ${isMixture ? bias : '0'}; }
      // Below this, a score has lost its digits.
      fn trustedFrom(size: f32, k: u32) -> f32 { return biasOf(k) + (size - ${isMixture ? smallTerms(columns) : 0}) / ${cancelled}; }
      fn bitsOf(holds: vec4<bool>) -> u32 { return dot(select(vec4u(), vec4u(1, 2, 4, 8), holds), vec4u(1)); }
      fn lowestIfLost(score: vec4f, facts: vec4f, reach: vec4f, k: u32) -> vec4f {
        let size = facts.z * reach + facts.w;
        return select(vec4f(${NEVER}), score - ${rounding} * size, score < trustedFrom(0, k) + size / ${cancelled});
      }`,
    declare: `var ceiling = vec4f(1e38); var suspect = vec4f(${NEVER}); var looks = 0u;`,
    // One test for four rows, by the longest and the nearest of them, mostly saves the others.
    note: `
      let size = facts.z * max(max(reach.x, reach.y), max(reach.z, reach.w)) + facts.w;
      ${isMixture ? `ceiling = min(ceiling, score + ${rounding} * size);` : ''}
      if (min(min(score.x, score.y), min(score.z, score.w)) < trustedFrom(size, k)) { suspect = min(suspect, lowestIfLost(score, facts, reach, k)); }`,
    decide: `
      ${isMixture ? `${share('ceiling')} ceiling -= 2 * settings.cutoff;` : ''}
      // Rows without weight need no second look.
      ceiling = select(vec4f(-${NEVER}), ceiling, weights[four] > vec4f());
      let looksAgain = subgroupAny(any(suspect < ceiling));`,
    mend: (clusters) => `
      var doubts = 0u;
      ${each(clusters, (j) => `doubts |= bitsOf(lowestIfLost(score${j}, facts${j}, reach, k + ${j * sharers}) < ceiling) << ${4 * j};`)}
      while (subgroupAny(doubts > 0 && f32(looks) <= settings.mostLooks)) {
        // The subgroup takes one of its threads' doubts at a time.
        let member = thread % ${SUBGROUP};
        let chosen = subgroupMax(select(0, 1024 + 32 * member + firstTrailingBit(doubts), doubts > 0));
        let owner = chosen / 32 % ${SUBGROUP};
        let bit = chosen % 32;
        let row = 4 * (four - member / ${sharers} + owner / ${sharers}) + bit % 4;
        let cluster = k - member % ${sharers} + owner % ${sharers} + bit / 4 * ${sharers};
        let exact = biasOf(cluster) + exactScore(row, cluster, member);
        if (doubts > 0 && member == owner) {
          ${each(clusters, (j) => `score${j} = select(score${j}, exact, vec4u(0, 1, 2, 3) + ${4 * j} == vec4u(bit));`)}
          doubts &= doubts - 1;
        }
        looks += u32(chosen > 0);
      }`,
  };
}
