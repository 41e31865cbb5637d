// Tensor cores multiply half floats, which have 11 bits. Each float32 is split into a high half and a
// low one, and three of their four products are added up in float32. That keeps about 21 bits of its 24.

import { SIDE } from '../product/tensor-tiles.js';
import { each } from '../text.js';
import { breadthOf, type SplitTiles, SUBGROUP } from './tiles.js';

/** Defines `split`, which gives the high halves of two values, and their low halves. */
export const SPLIT = `
  fn split(values: vec2f) -> vec2u {
    // NVIDIA's compiler would cancel a rounding to half floats and back.
    let high = bitcast<vec2f>(bitcast<vec2u>(values) & vec2u(0xffffe000));
    return vec2u(pack2x16float(high), pack2x16float(values - high));
  }`;

/**
 * An operand in `stage`, whose vectors hold eight half floats. Each of its lines has the high halves,
 * the low halves, and one spare vector, which keeps the lines out of each other's banks.
 */
export interface Operand {
  readonly first: number;
  /** The vectors from a high half to its low one, and from a line to the next. */
  readonly gap: number;
  readonly line: number;
  readonly end: number;
}

export function operandOf(first: number, lines: number, length: number): Operand {
  const gap = length / 8;
  const line = 2 * gap + 1;
  return { first, gap, line, end: first + lines * line };
}

/**
 * Declares `stage`, with room for operands up to `end` and for a piece of the result. It defines
 * `stageEight`, which splits eight values into it.
 */
export function stageOf(tiles: SplitTiles, end: number): string {
  const { height, line } = piecesOf(tiles);
  return `
    var<workgroup> stage: array<vec4u, ${Math.max(end, height * line)}>;
    ${SPLIT}
    fn stageEight(at: u32, gap: u32, a: vec4f, b: vec4f) {
      let halves = array(split(a.xy), split(a.zw), split(b.xy), split(b.zw));
      stage[at] = vec4u(halves[0].x, halves[1].x, halves[2].x, halves[3].x);
      stage[at + gap] = vec4u(halves[0].y, halves[1].y, halves[2].y, halves[3].y);
    }`;
}

const eachBlock = ({ high, wide }: SplitTiles, line: (i: number, j: number) => string): string =>
  each(high, (i) => each(wide, (j) => line(i, j)));

/** Declares a subgroup's place among the others, and its sums. */
export function beginning(tiles: SplitTiles): string {
  return `
    let down = thread / ${SUBGROUP * tiles.across};
    let across = thread / ${SUBGROUP} % ${tiles.across};
    ${eachBlock(tiles, (i, j) => `var sum${i}_${j} = subgroup_matrix_result<f32, 16, 16>();`)}`;
}

/**
 * Adds the product of two operands to the sums. The left one has a line for each row of the result. The
 * right one has a line for each column of the result, or for each term.
 */
export function multiplying(
  tiles: SplitTiles,
  left: Operand,
  right: Operand,
  lines: 'columns' | 'terms',
): string {
  const { down, across, high, wide, depth } = tiles;
  const load = (
    name: string,
    type: string,
    { first, gap, line }: Operand,
    y: string,
    x: string,
  ): string => {
    const at = `${first} + (${y}) * ${SIDE * line} + (${x}) * 2`;
    return `
      let ${name}High = subgroupMatrixLoad<${type}>(&stage, ${at}, ${line});
      let ${name}Low = subgroupMatrixLoad<${type}>(&stage, ${at} + ${gap}, ${line});`;
  };
  const loadLeft = (i: number): string =>
    load(
      'left',
      'subgroup_matrix_left<f16, 16, 16>, row_major',
      left,
      `${i * down} + down`,
      'step',
    );
  const loadRight = (j: number): string => {
    const [type, block] = ['subgroup_matrix_right<f16, 16, 16>', `${j * across} + across`];
    return lines === 'columns'
      ? load(`right${j}`, `${type}, col_major`, right, block, 'step')
      : load(`right${j}`, `${type}, row_major`, right, 'step', block);
  };
  const add = (i: number, a: string, b: string): string =>
    each(
      wide,
      (j) =>
        `sum${i}_${j} = subgroupMatrixMultiplyAccumulate(left${a}, right${j}${b}, sum${i}_${j});`,
    );
  const addLine = (i: number): string =>
    `{ ${loadLeft(i)} ${add(i, 'High', 'Low')} ${add(i, 'Low', 'High')} ${add(i, 'High', 'High')} }`;
  return each(
    depth / SIDE,
    (step) => `{ const step = ${step}u; ${each(wide, loadRight)} ${each(high, addLine)} }`,
  );
}

/** The result goes through `stage` in pieces of a few of its rows, each a line of float32 vectors. */
export interface Pieces {
  readonly count: number;
  readonly height: number;
  readonly line: number;
}

export function piecesOf(tiles: SplitTiles): Pieces {
  const blocks = tiles.down * tiles.high;
  const atOnce = blocks % 2 === 0 ? 2 : 1;
  return { count: blocks / atOnce, height: atOnce * SIDE, line: breadthOf(tiles) / 4 + 1 };
}

/** Runs `body` with each `piece` in turn. */
export function eachPiece(tiles: SplitTiles, body: string): string {
  const { count, height, line } = piecesOf(tiles);
  const store = (i: number, j: number): string => {
    const at = `row % ${height} * ${line} + (${j * tiles.across} + across) * ${SIDE / 4}`;
    return `subgroupMatrixStore<row_major>(&stage, ${at}, sum${i}_${j}, ${line});`;
  };
  const storeLine = (i: number): string => `{
    let row = (${i * tiles.down} + down) * ${SIDE};
    if (row / ${height} == piece) { ${each(tiles.wide, (j) => store(i, j))} }
  }`;
  return `
    for (var piece = 0u; piece < ${count}; piece++) {
      workgroupBarrier();
      ${each(tiles.high, storeLine)}
      workgroupBarrier();
      ${body}
    }`;
}

/**
 * The worst error of a sum of so many blocks, as a share of its terms' sizes. Splitting loses 2^−19, and
 * each of a block's three products may cut off its terms and its sum, rather than round them.
 */
export const roundingOf = (blocks: number): number => 2 ** -19 + 3 * blocks * 6 * 2 ** -23;
