// The second half of a soft pass on tensor cores: the product of the rows' shares and their statistics.
// A workgroup takes a tile of clusters and statistics through some of the rows, as `weightedSums` does.

import type { ShaderSource } from '../../../core/kernel.js';
import { recordSize, vectorsIn } from '../layout.js';
import { TENSOR_DIRECTIVES } from '../product/tensor-screen.js';
import { whiteningReader } from '../sums/access.js';
import { FEW_MARKS } from '../sums/marks.js';
import { shareOf } from '../sums/shares.js';
import type { SumPlan } from '../sums/tiles.js';
import { each, main, type Staging } from '../text.js';
import { PRODUCT_INDEX } from '../updates/whitening.js';
import {
  beginning,
  eachPiece,
  multiplying,
  type Operand,
  operandOf,
  piecesOf,
  stageOf,
} from './product.js';
import { PRODUCT_SCALE, slotReader, statisticsStaging } from './statistics.js';
import {
  breadthOf,
  heightOf,
  type SplitTiles,
  slotsOf,
  statisticsPerSlot,
  threadsOf,
} from './tiles.js';

export interface SplitSumPlan extends Omit<SumPlan, 'tiles' | 'anchored'> {
  readonly tiles: SplitTiles;
}

/** Fetching the scores of a thread's eight rows into registers, and storing their shares into shared memory. */
function shareStaging(tiles: SplitTiles, { first, gap, line }: Operand): Staging {
  const height = heightOf(tiles);
  const lanes = Math.min(threadsOf(tiles) / gap, height);
  const turns = Math.ceil(height / lanes);
  const eachCluster = (body: (turn: number) => string): string =>
    each(
      turns,
      (i) =>
        `{ let place = thread % ${lanes} + ${i * lanes}; let k = group.y * ${height} + place; ${body(i)} }`,
    );
  const halves = (body: (half: number) => string): string => each(2, body);
  const fourOf = (half: number): string =>
    `top / 4 + 2 * min(thread / ${lanes}, ${gap - 1}) + ${half}`;
  const shares = (i: number, half: number): string =>
    `sharesOf(score${half}_${i}, scaled${half}, k)`;
  const store = (i: number): string =>
    `if (place < ${height}) { stageEight(${first} + place * ${line} + thread / ${lanes}, ${gap}, ${shares(i, 0)}, ${shares(i, 1)}); }`;
  return {
    declare: halves(
      (half) =>
        `var facts${half} = Facts(); ${each(turns, (i) => `var score${half}_${i} = vec4f();`)}`,
    ),
    fetch: `
      ${halves((half) => `facts${half} = factsAt(${fourOf(half)});`)}
      ${eachCluster((i) => halves((half) => `score${half}_${i} = scoreAt(${fourOf(half)}, min(k, count - 1));`))}`,
    store: `
      if (thread < ${lanes * gap}) {
        ${halves((half) => `let scaled${half} = Facts(facts${half}.first, facts${half}.factor * settings.shareScale);`)}
        ${eachCluster(store)}
      }`,
  };
}

/** Defines `placeOf(statistic)`: the float of a record that gets its sum, or `NOWHERE`. */
function recordPlaces(plan: SplitSumPlan): string {
  const { columns, second } = plan;
  const slots = slotsOf(plan);
  const isSquare = second === 'diagonal' ? 'isProduct(statistic)' : 'false';
  return `
    const NOWHERE = 0xffffffffu;
    fn placeOf(statistic: u32) -> u32 {
      let slot = slotOf(statistic);
      if (slot >= ${slots}) { return select(NOWHERE, 0, slot == ${slots} && !${isSquare}); }
      let a = pairOf(slot).x;
      let b = pairOf(slot).y;
      return select(4 + a, ${4 + 4 * vectorsIn(columns)} + ${second === 'dense' ? PRODUCT_INDEX : 'a'}, isProduct(statistic));
    }`;
}

/** A thread adds to this many partial sums at a time, so that it waits less often for the memory. */
const AT_ONCE = 8;

/** Adds a piece of the product to the partial sums. A thread keeps to one statistic. */
function writing({ columns, second, tiles }: SplitSumPlan): string {
  const { height, line } = piecesOf(tiles);
  const breadth = breadthOf(tiles);
  const lanes = Math.floor(threadsOf(tiles) / breadth);
  const record = 4 * recordSize(columns, second);
  const read = (i: number): string => `
    let before${i} = select(partials[at + ${i * record}], 0, settings.isFirst > 0);
    let takes${i} = (k + ${i} < count) & !isWhitened(k + ${i});`;
  const write = (i: number): string => `
    let sum${i} = bitcast<f32>(stage[(y + ${i}) * ${line} + x / 4][x % 4]);
    if (takes${i}) { partials[at + ${i * record}] = before${i} + sum${i} / scale; }`;
  return `
    let x = thread % ${breadth};
    let place = placeOf(group.x * ${breadth} + x);
    let scale = select(${PRODUCT_SCALE}.0, 1, place < ${4 + columns}) * settings.shareScale;
    if (place != NOWHERE && thread < ${lanes * breadth}) {
      for (var y = thread / ${breadth} * ${AT_ONCE}; y < ${height}; y += ${lanes * AT_ONCE}) {
        let k = group.y * ${heightOf(tiles)} + piece * ${height} + y;
        let at = (group.z * count + k) * ${record} + place;
        ${each(AT_ONCE, read)}
        ${each(AT_ONCE, write)}
      }
    }`;
}

/** Workgroup z adds its sums, which are about the origin, to `partials[z]`. It takes a tile's rows in some `runs`, and the first of all begins them. */
export const splitSums = (plan: SplitSumPlan): ShaderSource => {
  const { tiles } = plan;
  const { depth } = tiles;
  const threads = threadsOf(tiles);
  const lanes = threads / (depth / 8);
  const share = shareOf(
    plan.share === 'responsibility' ? 'anyResponsibility' : plan.share,
    plan.width,
  );
  const left = operandOf(0, heightOf(tiles), depth);
  const right = operandOf(left.end, breadthOf(tiles), depth);
  const slots = breadthOf(tiles) / statisticsPerSlot(plan);
  const statistics = statisticsStaging(plan, right, { slots, lanes, hasConstant: true });
  const shares = shareStaging(tiles, left);
  const fetch = statistics.fetch + shares.fetch;
  // Without a branch, NVIDIA's compiler writes a short loop out eight times, and spoils the fetching ahead.
  const always = plan.second === 'dense' ? 'true' : 'settings.runs > 0';
  const code = `
    ${stageOf(tiles, right.end)}
    ${slotReader(plan)}
    ${recordPlaces(plan)}
    ${share.code}
    ${whiteningReader(plan)}
    ${main(threads)} {
      ${plan.yields ? `if (${FEW_MARKS}) { return; }` : ''}
      let count = u32(settings.count);
      let rows = 4 * u32(settings.fours);
      let firstSlot = group.x * ${slots};
      let eight = thread / ${lanes};
      let lane = thread % ${lanes};
      ${beginning(tiles)}
      ${statistics.declare}
      ${shares.declare}
      ${statistics.storeConstant}
      let stride = u32(settings.runs * settings.splits) * ${depth};
      var top = (u32(settings.run * settings.splits) + group.z) * ${depth};
      if (top >= rows) { return; }
      { ${fetch} }
      var isLast = false;
      while (!isLast) {
        workgroupBarrier();
        ${statistics.store}
        ${shares.store}
        top += stride;
        isLast = top >= rows;
        ${fetch}
        workgroupBarrier();
        if (${always}) { ${multiplying(tiles, left, right, 'columns')} }
      }
      ${eachPiece(tiles, writing(plan))}
    }`;
  return {
    directives: TENSOR_DIRECTIVES,
    reads: { parameters: 'vec4f', ...(plan.yields && { marks: 'u32' }) },
    // A compiler may put off reading what cannot change until it is used, so these count as written.
    writes: { data: 'f32', ...share.reads, partials: 'f32' },
    settings: [
      'count',
      'fours',
      'splits',
      'run',
      'runs',
      'isFirst',
      'shareScale',
      'gatherCost',
      ...share.settings,
    ],
    code,
  };
};
