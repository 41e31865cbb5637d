import type { ShaderSource } from '../../../core/kernel.js';
import { TENSOR_DIRECTIVES } from '../product/tensor-screen.js';
import { SIDE } from '../product/tensor-tiles.js';
import { main } from '../text.js';
import { beginning, eachPiece, multiplying, operandOf, piecesOf, stageOf } from './product.js';
import { ONE_BLOCK, SUBGROUP } from './tiles.js';

/** For two blocks of `values`, A and B, it writes AB + ABᵀ: a product of each kind that a pass takes. */
export const splitKnownAnswer = (): ShaderSource => {
  const tiles = ONE_BLOCK;
  const left = operandOf(0, SIDE, SIDE);
  const right = operandOf(left.end, SIDE, SIDE);
  const write = `
    for (var at = thread; at < ${SIDE * 4}; at += ${SUBGROUP}) {
      products[at] = bitcast<vec4f>(stage[at / 4 * ${piecesOf(tiles).line} + at % 4]);
    }`;
  return {
    directives: TENSOR_DIRECTIVES,
    reads: { values: 'vec4f' },
    writes: { products: 'vec4f' },
    code: `
      ${stageOf(tiles, right.end)}
      ${main(SUBGROUP)} {
        for (var at = thread; at < ${SIDE * 4}; at += ${SUBGROUP}) {
          stageEight(at / 2 * ${left.line} + at % 2, ${left.gap}, values[2 * at], values[2 * at + 1]);
        }
        workgroupBarrier();
        ${beginning(tiles)}
        ${multiplying(tiles, left, right, 'terms')}
        ${multiplying(tiles, left, right, 'columns')}
        ${eachPiece(tiles, write)}
      }`,
  };
};
