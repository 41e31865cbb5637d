import { range } from '../../../core/arrays.js';
import { blocksIn, parameterLayout, vectorsIn } from '../layout.js';
import { each } from '../text.js';
import { blockOfCell } from './access.js';
import type { SumPlan } from './tiles.js';

/** One of a thread's sums: its cluster, its place in that cluster's record, and whether it is wanted. */
export interface Sum {
  readonly name: string;
  readonly cluster: number;
  readonly place: string;
  readonly isOwn: string;
}

/** A thread's sums, and how it adds to them. */
export interface Accumulator {
  readonly sums: readonly Sum[];
  readonly prepare: string;
  /** Adds four rows, which begin at `stage[row]`. Their shares of cluster j are `shares${j}`. */
  readonly add: string;
}

function anchorAt(plan: SumPlan, cluster: number, vector: string): string {
  const vectors = vectorsIn(plan.columns);
  const k = `min(k + ${cluster}, ${plan.width - 1})`;
  return `parameters[${parameterLayout(plan).anchors} + ${k} * ${vectors} + min(${vector}, ${vectors - 1})]`;
}

/** Σpδ, and for diagonal moments Σpδ², in a few vectors of columns. */
export function columnSums(plan: SumPlan): Accumulator {
  const { clusters, vectors, across } = plan.tiles;
  const all = vectorsIn(plan.columns);
  const hasSquares = plan.second === 'diagonal';
  const vectorOf = (i: number): string => `(group.x * ${vectors} + ${i}) * ${across} + across`;
  const sums: Sum[] = [];
  for (const j of range(clusters)) {
    sums.push({ name: `weight${j}`, cluster: j, place: '0', isOwn: `${vectorOf(0)} == 0` });
    for (const i of range(vectors)) {
      const own = { cluster: j, isOwn: `${vectorOf(i)} < ${all}` };
      sums.push({ ...own, name: `sum${j}_${i}`, place: `1 + ${vectorOf(i)}` });
      if (hasSquares)
        sums.push({ ...own, name: `square${j}_${i}`, place: `${1 + all} + ${vectorOf(i)}` });
    }
  }
  const addVector = (r: number, i: number): string => `{
    let x = stage[row + ${(r * vectors + i) * across} + across];
    ${each(
      clusters,
      (j) => `{
      let p = vec4f(shares${j}[${r}]);
      let gap = ${plan.anchored ? `x - anchor${j}_${i}` : 'x'};
      sum${j}_${i} = fma(p, gap, sum${j}_${i});
      ${hasSquares ? `square${j}_${i} = fma(p, gap * gap, square${j}_${i});` : ''}
    }`,
    )}
  }`;
  return {
    sums,
    prepare: each(plan.anchored ? clusters : 0, (j) =>
      each(vectors, (i) => `let anchor${j}_${i} = ${anchorAt(plan, j, vectorOf(i))};`),
    ),
    add: each(4, (r) => each(vectors, (i) => addVector(r, i))),
  };
}

/** One 4×4 block of Σpδδᵀ, and the Σpδ of its rows. */
export function productSums(plan: SumPlan): Accumulator {
  const { clusters } = plan.tiles;
  const all = vectorsIn(plan.columns);
  const isOwn = `cell < ${blocksIn(all)}`;
  const sums: Sum[] = [];
  for (const j of range(clusters)) {
    sums.push({ name: `weight${j}`, cluster: j, place: '0', isOwn: 'cell == 0' });
    sums.push({ name: `sum${j}`, cluster: j, place: '1 + a', isOwn: `${isOwn} && b == 0` });
    for (const i of range(4))
      sums.push({
        name: `product${j}_${i}`,
        cluster: j,
        place: `${1 + all + i} + 4 * cell`,
        isOwn,
      });
  }
  const addRow = (r: number): string => `{
    let left = stage[row + ${r * all} + a];
    let right = stage[row + ${r * all} + b];
    ${each(
      clusters,
      (j) => `{
      let weighted = shares${j}[${r}] * ${plan.anchored ? `(left - leftAnchor${j})` : 'left'};
      let gap = ${plan.anchored ? `right - rightAnchor${j}` : 'right'};
      sum${j} += weighted;
      ${each(4, (i) => `product${j}_${i} = fma(vec4f(weighted[${i}]), gap, product${j}_${i});`)}
    }`,
    )}
  }`;
  // A wide row is worth a test of its own, unless the sums are about the origin, where few shares are 0.
  const isPresent = (r: number): string =>
    all >= 24 && plan.anchored
      ? `${range(clusters)
          .map((j) => `shares${j}[${r}]`)
          .join(' + ')} > 0`
      : 'true';
  return {
    sums,
    prepare: `
      let cell = group.x * ${plan.tiles.across} + across;
      ${blockOfCell(all)}
      ${each(plan.anchored ? clusters : 0, (j) => `let leftAnchor${j} = ${anchorAt(plan, j, 'a')}; let rightAnchor${j} = ${anchorAt(plan, j, 'b')};`)}`,
    add: each(4, (r) => `if (${isPresent(r)}) ${addRow(r)}`),
  };
}
