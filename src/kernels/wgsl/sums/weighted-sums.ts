// The second half of a soft pass: each cluster's sums over the rows, weighted by their shares. A
// workgroup takes a tile of clusters and columns through some of the rows, and keeps its sums in
// registers. The rows and their shares go through shared memory, while the next are being fetched.

import { range } from '../../../core/arrays.js';
import type { ShaderSource } from '../../../core/kernel.js';
import { recordSize } from '../layout.js';
import { SHARED_VECTORS } from '../product/tiles.js';
import { dealt, each, fetched, main, type Staging } from '../text.js';
import { rowReader, TRIANGLE, whiteningReader } from './access.js';
import { columnSums, productSums, type Sum } from './accumulators.js';
import { FEW_MARKS } from './marks.js';
import { shareOf } from './shares.js';
import { type SumPlan, sharesLine, stagedVectors } from './tiles.js';

/** Fetching the fours of rows from `top` into registers, and storing from them into shared memory. */
function staging(plan: SumPlan): Staging & { values: number } {
  const { clusters, across, down, lanes, fours } = plan.tiles;
  const threads = across * down * lanes;
  const line = stagedVectors(plan, plan.tiles);
  const [values, tileClusters] = [4 * fours * line, down * clusters];
  const firstVector = plan.second === 'dense' ? '0' : `group.x * ${line}`;
  // A thread's shares all belong to the same four rows, whose facts it then reads once.
  const perFour = Math.floor(threads / fours);
  const turns = Math.ceil(tileClusters / perFour);
  const clusterOf = (i: number): string =>
    `min(group.y * ${tileClusters} + min(thread % ${perFour} + ${i * perFour}, ${tileClusters - 1}), count - 1)`;
  const eachShare = (body: (turn: number) => string): string =>
    each(
      turns,
      (i) => `{
      let place = thread % ${perFour} + ${i * perFour};
      let cluster = ${clusterOf(i)};
      if (place < ${tileClusters}) { ${body(i)} }
    }`,
    );
  const ownFour = (body: string): string =>
    `{ let four = thread / ${perFour}; if (four < ${fours}) { ${body} } }`;
  return {
    values,
    declare: `
      var facts = Facts();
      ${each(Math.ceil(values / threads), (i) => `var value${i} = vec4f();`)}
      ${each(turns, (i) => `var score${i} = vec4f();`)}`,
    fetch: `
      ${fetched(values, threads, (i) => `value${i} = vectorAt(4 * top + item / ${line}, ${firstVector} + item % ${line});`)}
      let four = top + min(thread / ${perFour}, ${fours - 1});
      facts = factsAt(four);
      ${each(turns, (i) => `score${i} = scoreAt(four, ${clusterOf(i)});`)}`,
    store: `
      ${dealt(values, threads, (i) => `stage[item] = value${i};`)}
      ${ownFour(eachShare((i) => `stage[${values} + (four * ${down} + place / ${clusters}) * ${sharesLine(plan.tiles)} + place % ${clusters}] = sharesOf(score${i}, facts, cluster);`))}`,
  };
}

const partialOf = (plan: SumPlan, { cluster, place }: Sum): string =>
  `partials[(group.z * count + k + ${cluster}) * ${recordSize(plan.columns, plan.second)} + ${place}]`;

const isWanted = ({ cluster, isOwn }: Sum): string => `takes(k + ${cluster}) && ${isOwn}`;

/** Adds up the lanes' sums through shared memory, as many at a time as it holds, and writes them. */
function writing(plan: SumPlan, sums: readonly Sum[], room: number): string {
  const { across, down, lanes } = plan.tiles;
  const cells = across * down;
  if (lanes === 1)
    return sums
      .map((sum) => `if (${isWanted(sum)}) { ${partialOf(plan, sum)} = ${sum.name}; }`)
      .join('\n');
  const atOnce = Math.floor(room / (cells * lanes));
  return each(Math.ceil(sums.length / atOnce), (round) => {
    const some = sums.slice(round * atOnce, (round + 1) * atOnce);
    const write = (sum: Sum, i: number): string => `
      if (lane == ${i % lanes} && ${isWanted(sum)}) {
        var whole = vec4f();
        for (var other = 0u; other < ${lanes}; other++) { whole += stage[(${i * lanes} + other) * ${cells} + thread % ${cells}]; }
        ${partialOf(plan, sum)} = whole;
      }`;
    return `
      workgroupBarrier();
      ${some.map(({ name }, i) => `stage[${i * lanes * cells} + thread] = ${name};`).join('\n')}
      workgroupBarrier();
      ${some.map(write).join('\n')}`;
  });
}

/** Workgroup z adds its sums to `partials[z]`. The first tile of rows begins them. */
export const weightedSums = (plan: SumPlan): ShaderSource => {
  const { clusters, across, down, lanes, fours } = plan.tiles;
  const share = shareOf(plan.share, plan.width);
  const reader = rowReader(plan.columns);
  const { prepare, add, sums } = plan.second === 'dense' ? productSums(plan) : columnSums(plan);
  const { declare, fetch, store, values } = staging(plan);
  const room = lanes > 1 ? SHARED_VECTORS : values + fours * down * sharesLine(plan.tiles);
  const totals = each(
    clusters,
    (j) =>
      `let total${j} = (shares${j}.x + shares${j}.y) + (shares${j}.z + shares${j}.w); weight${j}.x += total${j};`,
  );
  const addUnlessZero = `${totals} if (${range(clusters)
    .map((j) => `total${j}`)
    .join(' + ')} > 0) { ${add} }`;
  // Only the first tile of columns writes the weights.
  const addAlways = `if (group.x == 0) { ${totals} } ${add}`;
  // Components that are summed about the origin overlap, and few of their shares are 0.
  const mayBeZero = share.isSparse && plan.anchored && !plan.yields;
  const addFour = `
    let four = turn * ${lanes} + lane;
    let row = four * ${values / fours};
    ${each(clusters, (j) => `let shares${j} = stage[${values + j} + (four * ${down} + down) * ${sharesLine(plan.tiles)}];`)}
    ${mayBeZero ? addUnlessZero : addAlways}`;
  const code = `
    var<workgroup> stage: array<vec4f, ${room}>;
    ${reader.code}
    ${share.code}
    ${TRIANGLE}
    ${whiteningReader(plan)}
    fn takes(k: u32) -> bool { return k < u32(settings.count) && !isWhitened(k); }
    ${main(across * down * lanes)} {
      ${plan.yields ? `if (${FEW_MARKS}) { return; }` : ''}
      let across = thread % ${across};
      let down = thread / ${across} % ${down};
      let lane = thread / ${across * down};
      let count = u32(settings.count);
      let k = (group.y * ${down} + down) * ${clusters};
      let stride = u32(settings.splits) * ${fours};
      ${prepare}
      ${sums.map(({ name }) => `var ${name} = vec4f();`).join('\n')}
      if (settings.isFirst == 0 && lane == 0) {
        ${sums.map((sum) => `if (${isWanted(sum)}) { ${sum.name}${sum.place === '0' ? '.x' : ''} = ${partialOf(plan, sum)}${sum.place === '0' ? '.x' : ''}; }`).join('\n')}
      }
      ${declare}
      var top = group.z * ${fours};
      { ${fetch} }
      while (top < u32(settings.fours)) {
        workgroupBarrier();
        ${store}
        workgroupBarrier();
        top += stride;
        { ${fetch} }
        ${plan.tiles.isUnrolled ? each(fours / lanes, (i) => `{ const turn = ${i}u; ${addFour} }`) : `for (var turn = 0u; turn < ${fours / lanes}; turn++) { ${addFour} }`}
      }
      ${writing(plan, sums, room)}
    }`;
  return {
    reads: {
      data: reader.type,
      parameters: 'vec4f',
      ...share.reads,
      ...(plan.yields && { marks: 'u32' }),
    },
    writes: { partials: 'vec4f' },
    settings: ['count', 'fours', 'splits', 'isFirst', 'gatherCost', ...share.settings],
    code,
  };
};
