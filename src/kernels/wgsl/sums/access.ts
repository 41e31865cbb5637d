import { range } from '../../../core/arrays.js';
import { blocksIn, NOTES, type ParameterShape, whiteningLayout, whiteningSize } from '../layout.js';

/** Defines `vectorAt(row, vector)`. Past a row's end, it repeats the last column. */
export function rowReader(columns: number): { type: string; code: string } {
  const isAligned = columns % 4 === 0;
  const value = (i: number): string =>
    `data[row * ${columns} + min(4 * vector + ${i}, ${columns - 1})]`;
  const vector = isAligned
    ? `data[row * ${columns / 4} + min(vector, ${columns / 4 - 1})]`
    : `vec4f(${range(4).map(value).join(', ')})`;
  return {
    type: isAligned ? 'vec4f' : 'f32',
    code: `fn vectorAt(row: u32, vector: u32) -> vec4f { return ${vector}; }`,
  };
}

/** Defines `triangleCell`, the row a and the column b ≤ a of a lower triangle's cells, counted row by row. */
export const TRIANGLE = `
  fn triangleCell(cell: u32) -> vec2u {
    let a = u32(sqrt(2 * f32(cell) + 1) - 0.5);
    return vec2u(a, cell - a * (a + 1) / 2);
  }`;

/** Names the vectors of columns, `a` and `b`, of the 4×4 block `cell`. Needs `TRIANGLE`. */
export function blockOfCell(vectors: number): string {
  return `let block = triangleCell(min(cell, ${blocksIn(vectors) - 1})); let a = block.x; let b = block.y;`;
}

/** Defines `addTo`. The first tile of rows begins the partial sums, and later ones add to them. */
export const ADD_TO = `
  fn addTo(at: u32, sum: vec4f) {
    if (settings.isFirst > 0) { partials[at] = sum; } else { partials[at] += sum; }
  }`;

/** Defines `whiteningOf(k)`, the vector at which a component's whitening begins, and `isWhitened(k)`. */
export function whiteningReader(shape: ParameterShape & { readonly whitens: boolean }): string {
  return `
    fn whiteningOf(k: u32) -> u32 { return ${whiteningLayout(shape).whitening} + k * ${whiteningSize(shape)}; }
    fn isWhitened(k: u32) -> bool { return ${shape.whitens && `parameters[whiteningOf(k)][${NOTES.isWhitened}] > 0`}; }`;
}
