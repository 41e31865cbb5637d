// A score is linear in a row's statistics, and a cluster's sums are weighted sums of them. So both
// halves of a pass are one product with those. They are made from the rows on the way, and never stored.

import { range } from '../../../core/arrays.js';
import { SIDE } from '../product/tensor-tiles.js';
import { TRIANGLE } from '../sums/access.js';
import { each, type Staging } from '../text.js';
import type { Operand } from './product.js';
import { pairsOf, type StatisticsShape, slotsOf } from './tiles.js';

/** Squares and products are multiplied by this, which keeps more of their low halves in a half float's range. */
export const PRODUCT_SCALE = 4;

/** Up to this many units, a value or its square fits in a half float. */
export const farthestOf = ({ second }: StatisticsShape): number =>
  second === 'none' ? 2 ** 15 : 127;

/** Defines `pairOf(slot)`, its columns b ≤ a, and a statistic's `slotOf` and `isProduct`. */
export function slotReader(shape: StatisticsShape): string {
  const pairs = pairsOf(shape);
  const own = `vec2u(min(slot - ${pairs}, ${shape.columns - 1}))`;
  const pair = pairs > 0 ? `select(${own}, triangleCell(slot), slot < ${pairs})` : own;
  // A block holds eight values, and then their squares.
  const isDiagonal = shape.second === 'diagonal';
  return `
    ${TRIANGLE}
    fn pairOf(slot: u32) -> vec2u { return ${pair}; }
    fn slotOf(statistic: u32) -> u32 { return ${isDiagonal ? `statistic / ${SIDE} * 8 + statistic % 8` : 'statistic'}; }
    fn isProduct(statistic: u32) -> bool { return ${isDiagonal ? `statistic % ${SIDE} >= 8` : `statistic < ${pairs}`}; }`;
}

/** It fetches the slots from `firstSlot` on, of the rows from `top` on, and stores a line for each statistic. */
export interface StatisticsStaging extends Staging {
  /** Runs `body` for each `slot` that is a column. Its values are `x0` and `x1`. */
  eachColumn(body: string): string;
  /** Stores a line of ones after the last slot's, which `store` then leaves alone. */
  readonly storeConstant: string;
}

/** A thread takes `eight` of the rows. It is `lane` among the `lanes` threads that take neighbouring `slots` of those. */
export function statisticsStaging(
  shape: StatisticsShape,
  { first, gap, line }: Operand,
  { slots, lanes, hasConstant = false }: { slots: number; lanes: number; hasConstant?: boolean },
): StatisticsStaging {
  const { columns, second } = shape;
  const turns = Math.ceil(slots / lanes);
  const sides = second === 'dense' ? ['x', 'y'] : ['x'];
  const eachTurn = (body: (turn: number) => string): string =>
    each(
      turns,
      (i) => `{ let place = lane + ${i * lanes}; let slot = firstSlot + place; ${body(i)} }`,
    );
  const eachRegister = (body: (side: string, half: number) => string): string =>
    sides.map((side) => each(2, (half) => body(side, half))).join('\n');
  const load = (side: string, half: number): string =>
    `vec4f(${range(4)
      .map((r) => `data[at.${side} + ${(4 * half + r) * columns}]`)
      .join(', ')})`;
  const where = (condition: string, body: string): string =>
    eachTurn((i) => {
      const isInside = (i + 1) * lanes <= slots ? 'true' : `place < ${slots}`;
      const values = eachRegister((side, half) => `let ${side}${half} = ${side}${half}_${i};`);
      return `if (${isInside} && ${condition}) { ${values} ${body} }`;
    });
  const ownLine = second === 'diagonal' ? 'place / 8 * 8 + place' : 'place';
  const stageLine = (index: string, value: (half: number) => string): string =>
    `stageEight(${first} + (${index}) * ${line} + eight, ${gap}, ${value(0)}, ${value(1)});`;
  const values = stageLine(ownLine, (half) => `x${half}`);
  const stores = {
    none: values,
    diagonal:
      values + stageLine(`${ownLine} + 8`, (half) => `${PRODUCT_SCALE} * x${half} * x${half}`),
    dense: `
      let line = select(vec2f(${PRODUCT_SCALE}, 0), vec2f(0, 1), slot >= ${pairsOf(shape)});
      ${stageLine(ownLine, (half) => `x${half} * (line.x * y${half} + line.y)`)}`,
  };
  return {
    declare: each(turns, (i) => eachRegister((side, half) => `var ${side}${half}_${i} = vec4f();`)),
    fetch: eachTurn(
      (i) => `
      let at = (top + 8 * eight) * ${columns} + pairOf(slot);
      ${eachRegister((side, half) => `${side}${half}_${i} = ${load(side, half)};`)}`,
    ),
    eachColumn: (body) => where(`slot >= ${pairsOf(shape)} && slot < ${slotsOf(shape)}`, body),
    store: where(hasConstant ? `slot < ${slotsOf(shape)}` : 'true', stores[second]),
    storeConstant: where(
      `slot == ${slotsOf(shape)}`,
      stageLine(ownLine, () => 'vec4f(1)'),
    ),
  };
}
