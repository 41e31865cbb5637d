import { range } from '../../../core/arrays.js';
import { factorRows } from '../layout.js';
import { each } from '../text.js';

/**
 * How a row is measured against a cluster. A lower score is always a better one.
 *
 * - `distance`: ‖x − c‖².
 * - `dot`: ‖c‖² − 2x·c, in half the time, but with an error that grows with ‖x‖ and ‖c‖.
 * - `diagonal` and `triangular`: bias + ‖W(x − μ)‖², which is −2 times a log density.
 * - `shifted`: `diagonal` by Wx − Wμ, in two thirds of the time, for means near the origin.
 */
export type MeasureName = 'distance' | 'dot' | 'diagonal' | 'shifted' | 'triangular';

/** A measure's parts, as WGSL. A thread's clusters begin at `k`, and it has come to column `d`. */
export interface Measure {
  /** What is fetched of the parameters for a thread, in each column. `scalars` is them as single floats. */
  readonly loads: readonly string[];
  /** The vectors that are made of those, `load0`, `load1` and so on, for shared memory. */
  readonly operands: readonly string[];
  /** The sums that a thread keeps for each row. */
  readonly sums: number;
  /** Whether the rows' values are multiplied by their columns' scales. */
  readonly isScaled: boolean;
  /** Where the scores' first terms lie. */
  readonly start: 'biases' | 'norms';
  /**
   * Adds column d of four rows, `x`, to their sums `${sum}0`, `${sum}1` and so on. A triangular factor's
   * entries are 0 for the sums before `first`.
   */
  step(x: string, sum: string, first: number): string;
}

/** Entry j of the operands from number `first` on. */
const operand = (first: number, j: number): string => `operand${first + (j >> 2)}[${j % 4}]`;

export function measureOf(name: MeasureName, columns: number, clusters: number): Measure {
  const vectors = clusters / 4;
  const rowOf = (part: string): string[] =>
    range(vectors).map((i) => `parameters[${part} + d * (width / 4) + k / 4 + ${i}]`);
  const [points, factors] = [rowOf('0'), rowOf('factors')];
  const scale = 'scalars[4 * columnFacts + d]';
  const loaded = (first: number): string[] => range(vectors).map((i) => `load${first + i}`);
  const squares = (
    term: (x: string, j: number) => string,
  ): Pick<Measure, 'sums' | 'start' | 'step'> => ({
    sums: clusters,
    start: 'biases',
    step: (x, sum) =>
      each(clusters, (j) => `{ let z = ${term(x, j)}; ${sum}${j} = fma(z, z, ${sum}${j}); }`),
  });
  switch (name) {
    case 'distance':
      return {
        ...squares((x, j) => `${x} - ${operand(0, j)}`),
        loads: [...points, scale],
        operands: loaded(0).map((point) => `${point} * load${vectors}`),
        isScaled: true,
      };
    case 'dot':
      return {
        loads: [...points, scale],
        operands: loaded(0).map((point) => `-2 * load${vectors} * ${point}`),
        sums: clusters,
        isScaled: true,
        start: 'norms',
        step: (x, sum) =>
          each(clusters, (j) => `${sum}${j} = fma(${x}, vec4f(${operand(0, j)}), ${sum}${j});`),
      };
    case 'diagonal':
      return {
        ...squares((x, j) => `(${x} - ${operand(0, j)}) * ${operand(vectors, j)}`),
        loads: [...points, ...factors],
        operands: [...loaded(0), ...loaded(vectors)],
        isScaled: false,
      };
    case 'shifted':
      return {
        ...squares((x, j) => `fma(${x}, vec4f(${operand(vectors, j)}), vec4f(${operand(0, j)}))`),
        loads: [...points, ...factors],
        operands: [
          ...loaded(0).map((point, i) => `-${point} * load${vectors + i}`),
          ...loaded(vectors),
        ],
        isScaled: false,
      };
    case 'triangular': {
      // A thread has one cluster, and its sums are a block of the entries of W(x − μ).
      const rows = factorRows(columns);
      const first = `((block * ${columns} + d) * width + k) * ${rows / 4}`;
      const entries = range(rows / 4).map((i) => `parameters[factors + ${first} + ${i}]`);
      const add = (sum: string, j: number): string =>
        `${sum}${j} = fma(gap, vec4f(${operand(1, j)}), ${sum}${j});`;
      return {
        loads: ['scalars[d * width + k]', ...entries],
        operands: ['vec4f(load0)', ...entries.map((_, i) => `load${1 + i}`)],
        sums: rows,
        isScaled: false,
        start: 'biases',
        step: (x, sum, from) =>
          `{ let gap = ${x} - operand0.x; ${each(rows - from, (j) => add(sum, from + j))} }`,
      };
    }
  }
}
