import { percent } from '../page/format.js';
import { sampleIndices, seededRandom } from '../page/random.js';
import { dot, momentsOf } from './moments.js';

/** A direction along which rows can be plotted. */
export interface Axis {
  readonly name: string;
  /** A row's place on the axis. It is NaN if the row has none. */
  place(row: readonly number[]): number;
  /** How far the place moves for a step in each column. An axis that only scatters has none. */
  readonly slope?: () => number[];
}

/** A plot needs only rough directions, so a few rows and rounds will do. */
const ROUGHLY = { rows: 1000, cells: 400_000, rounds: 30 };

function columnAxis(name: string, d: number, names: readonly string[]): Axis {
  return { name, place: (row) => row[d], slope: () => names.map((_, at) => Number(at === d)) };
}

/** Spreads the rows of a single column upwards, so that they do not hide each other. */
function scatterAxis(): Axis {
  const random = seededRandom();
  const places = new WeakMap<readonly number[], number>();
  const place = (row: readonly number[]): number =>
    places.get(row) ?? (places.set(row, random()).get(row) as number);
  return { name: '', place };
}

/** The direction in which centred rows vary most, by power iteration. */
function leadingDirection(rows: readonly number[][], random: () => number): number[] {
  let direction = rows[0].map(() => random() - 0.5);
  for (let round = 0; round < ROUGHLY.rounds; round++) {
    const next = direction.map(() => 0);
    for (const row of rows) {
      const score = dot(row, direction);
      for (let d = 0; d < next.length; d++) next[d] += score * row[d];
    }
    const length = Math.hypot(...next) || 1;
    direction = next.map((value) => value / length);
  }
  return direction;
}

/** The first two principal components, in the units that the fit sees. A gap counts as its column's mean. */
function principalAxes(rows: readonly number[][], standardize: boolean): Axis[] {
  const columns = rows[0].length;
  const most = Math.min(ROUGHLY.rows, ROUGHLY.cells / columns);
  const { means, deviations } = momentsOf(rows, columns);
  const scales = deviations.map((deviation) => (standardize && deviation) || 1);
  const centred = (row: readonly number[]): number[] =>
    row.map((value, d) => (value - means[d]) / scales[d] || 0);
  const spreadOf = (some: number[][]): number => some.reduce((sum, row) => sum + dot(row, row), 0);

  let rest = sampleIndices(rows.length, most).map((i) => centred(rows[i]));
  const whole = spreadOf(rest) || 1;
  const random = seededRandom();
  return [1, 2].map((rank) => {
    const before = spreadOf(rest);
    const direction = leadingDirection(rest, random);
    rest = rest.map((row) => {
      const score = dot(row, direction);
      return row.map((value, d) => value - score * direction[d]);
    });
    return {
      name: `Principal axis ${rank} (${percent(Math.max(0, before - spreadOf(rest)) / whole)} of the spread)`,
      place: (row) => dot(centred(row), direction),
      slope: () => direction.map((value, d) => value / scales[d]),
    };
  });
}

/** The axes that these rows can be plotted along. The first two are the default. */
export function axesOf(
  names: readonly string[],
  rows: readonly number[][],
  standardize: boolean,
): Axis[] {
  const columns = names.map(columnAxis);
  if (names.length === 1) return [...columns, scatterAxis()];
  return names.length > 2 ? [...principalAxes(rows, standardize), ...columns] : columns;
}
