import type { FilledRows, RowPass, Visit } from '../../backends/pass.js';
import { largest, total } from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { distances, smallestOfRows } from '../../cpu/plain/centers.js';
import { withMarks } from '../../data/filled.js';
import type { ObservedSums } from './filled-sums.js';

/**
 * Centres for a filled table. A gap wrongly adds (fill − c)² to a distance, and a mark t takes that
 * away again if the centre has ν = (fill − c)² / 2t there, since (t − ν)² = t² − (fill − c)² + ν².
 * A column of zeros, or else a bias, brings each centre's Σν² up to one `excess`. So the nearest
 * centre over the observed cells is the nearest of these.
 */
export interface FilledCenters extends Centers {
  readonly excess: number;
}

/** Only the Euclidean metric has this form. */
export function filledCenters(job: Centers, { filling }: FilledRows): FilledCenters | undefined {
  const { count, columns, metric: { manhattan, scales, whitening } = {} } = job;
  if (manhattan || scales || whitening) return undefined;
  const { fill, marked, marks } = filling;
  const centers = withMarks(job.centers, filling);
  const width = centers.length / count;
  const squares = new Float64Array(count);
  for (let k = 0; k < count; k++) {
    marked.forEach((d, g) => {
      const nu = (fill[d] - job.centers[k * columns + d]) ** 2 / (2 * marks[g]);
      centers[k * width + columns + g] = nu;
      squares[k] += nu ** 2;
    });
  }
  const excess = largest(squares);
  if (!Number.isFinite(excess)) return undefined;
  const biases = squares.map((square) => excess - square);
  if (width === columns + marked.length) return { count, columns: width, centers, biases, excess };
  biases.forEach((bias, k) => {
    centers[(k + 1) * width - 1] = Math.sqrt(bias);
  });
  return { count, columns: width, centers, excess };
}

/** The job without what only the host needs. */
export function bare({ count, columns, centers, biases }: Centers): Centers {
  return { count, columns, centers, biases };
}

/** Whether a true distance keeps enough digits beside the `extra` that marks added to it. */
export function isResolved(
  distance: number,
  extra: number,
  { float32 }: Pick<FilledRows, 'float32'>,
): boolean {
  return distance > (float32 ? 1e-3 : 1e-7) * extra;
}

/** A row that lacks all the large columns goes by its small ones, which the large marks may drown. */
export function resolvesAllRows({
  filling,
  float32,
}: Pick<FilledRows, 'filling' | 'float32'>): boolean {
  return filling.leastSeen > (float32 ? 0.02 : 1e-6);
}

/** What the marks added to the weighted sum of the rows' distances. */
export function extraOf(
  { weight, missed }: ObservedSums,
  { excess }: FilledCenters,
  { filling: { fill, marked, marks } }: FilledRows,
): number {
  let extra = excess * total(weight);
  for (let own = 0; own < missed.length; own += fill.length) {
    for (let g = 0; g < marked.length; g++) extra += missed[own + marked[g]] * marks[g] ** 2;
  }
  return extra;
}

/** Pairs of a centre and its distance, for the rows from `firstRow` on and their proposed `labels`. */
function measured(
  rows: FilledRows,
  job: Centers,
  { excess, markSquares }: { excess: number; markSquares: Float64Array },
  labels: Float64Array,
  firstRow: number,
): Float64Array {
  const { columns, centers } = job;
  const { values } = rows.filling.table;
  const pairs = new Float64Array(2 * labels.length);
  for (let i = 0, at = firstRow * columns; i < labels.length; i++, at += columns) {
    let sum = 0;
    let seen = columns;
    let extra = excess;
    for (let d = 0, own = (labels[i] * columns) | 0; d < columns; d++) {
      const gap = values[at + d] - centers[own + d];
      if (Number.isNaN(gap)) {
        extra += markSquares[d];
        seen--;
      } else sum += gap * gap;
    }
    pairs[2 * i] = labels[i];
    pairs[2 * i + 1] = sum * (columns / seen);
    if (isResolved(sum, extra, rows)) continue;
    const row = new Float64Array(values.subarray(at, at + columns));
    pairs.set(smallestOfRows(distances({ values: row }, job), job.count), 2 * i);
  }
  return pairs;
}

/**
 * Pairs of each row's nearest centre and its distance. `labelPass` proposes the centre, and the host
 * measures it. A row too near to it for that to be trusted is measured against all.
 */
export async function eachNearest(
  rows: FilledRows,
  labelPass: RowPass<Centers>,
  job: Centers,
  visit: Visit<Float64Array>,
): Promise<boolean> {
  const wide = filledCenters(job, rows);
  if (!wide) return false;
  const { marked, marks } = rows.filling;
  const markSquares = new Float64Array(job.columns);
  marked.forEach((d, g) => {
    markSquares[d] = marks[g] ** 2;
  });
  const extras = { excess: wide.excess, markSquares };
  await rows.each(labelPass, bare(wide), (labels, firstRow) =>
    visit(measured(rows, job, extras, labels, firstRow), firstRow),
  );
  return true;
}
