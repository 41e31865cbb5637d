import { total } from '../core/arrays.js';
import { type Frame, frameOfRows } from './frame.js';
import type { Summary, Table } from './table.js';

/** What must be known of rows that are not at hand. */
export interface Survey {
  readonly summary: Summary;
  readonly frame: Frame;
}

/** Keeps nothing of the table's values. */
export function surveyOf(table: Table): Survey {
  const { rows, columns, weightedRows, totalWeight, mean, variance } = table;
  const summary = { rows, columns, weightedRows, totalWeight, mean, variance };
  return { summary, frame: frameOfRows(table) };
}

/** Chan, Golub and LeVeque's pairwise update, which leaves a constant column's variance at 0. */
function joinSummaries(a: Summary, b: Summary): Summary {
  const totalWeight = a.totalWeight + b.totalWeight;
  const [shareA, shareB] = [a.totalWeight / totalWeight, b.totalWeight / totalWeight];
  const gap = b.mean.map((mean, d) => mean - a.mean[d]);
  return {
    rows: a.rows + b.rows,
    columns: a.columns,
    weightedRows: a.weightedRows + b.weightedRows,
    totalWeight,
    mean: a.mean.map((mean, d) => mean + shareB * gap[d]),
    variance: a.variance.map(
      (variance, d) => shareA * variance + shareB * b.variance[d] + shareA * shareB * gap[d] ** 2,
    ),
  };
}

/** Three rows stand for each part: its origin, and a unit to either side. */
function joinFrames(parts: readonly Survey[], summary: Summary): Frame {
  if (parts.length === 1) return parts[0].frame;
  const { columns } = summary;
  const rows = 3 * parts.length;
  const values = new Float64Array(rows * columns).map((_, at) => {
    const [row, d] = [Math.floor(at / columns), at % columns];
    const { frame, summary: own } = parts[row % parts.length];
    const side = Math.floor(row / parts.length) - 1;
    // A constant column's unit is borrowed.
    return frame.origin[d] + (own.variance[d] > 0 ? side * frame.unit[d] : 0);
  });
  const weights = new Float64Array(rows).fill(1);
  const frame = frameOfRows({ ...summary, rows, weightedRows: rows, values, weights });
  return { ...frame, tooWide: frame.tooWide || parts.some((part) => part.frame.tooWide) };
}

/** The survey of all the parts' rows. Some part must have weight. */
export function joinSurveys(parts: readonly Survey[]): Survey {
  const weighted = parts.filter(({ summary }) => summary.weightedRows > 0);
  const summary = weighted.map((part) => part.summary).reduce(joinSummaries);
  const rows = total(parts.map((part) => part.summary.rows));
  return { summary: { ...summary, rows }, frame: joinFrames(weighted, summary) };
}
