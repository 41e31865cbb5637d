import { concatenate, total } from '../core/arrays.js';
import { type Frame, frameOfRows } from './frame.js';
import type { Summary, Table } from './table.js';

/** What must be known of rows that are not at hand. */
export interface Survey {
  readonly summary: Summary;
  readonly frame: Frame;
}

/** The survey holds no reference to the table's values, so they can be freed. */
export function surveyOf(table: Table): Survey {
  const { rows, columns, sphere, categories, weightedRows, totalWeight } = table;
  const { mean, variance, observed } = table;
  const summary = {
    rows,
    columns,
    sphere,
    categories,
    weightedRows,
    totalWeight,
    mean,
    variance,
    observed,
  };
  return { summary, frame: frameOfRows(table) };
}

/** Chan, Golub and LeVeque's pairwise update, which leaves a constant column's variance at 0. */
function joinSummaries(a: Summary, b: Summary): Summary {
  const totalWeight = a.totalWeight + b.totalWeight;
  const [inA, inB] = [a, b].map((part) => part.observed ?? part.mean.map(() => part.totalWeight));
  const observed = inA.map((weight, d) => weight + inB[d]);
  const [shareA, shareB] = [inA, inB].map((own) =>
    own.map((weight, d) => weight / observed[d] || 0),
  );
  const gap = b.mean.map((mean, d) => mean - a.mean[d]);
  return {
    rows: a.rows + b.rows,
    columns: a.columns,
    sphere: a.sphere,
    categories: a.categories,
    weightedRows: a.weightedRows + b.weightedRows,
    totalWeight,
    mean: a.mean.map((mean, d) => (shareA[d] > 0 ? mean + shareB[d] * gap[d] : b.mean[d])),
    observed: (a.observed ?? b.observed) && observed,
    variance: a.variance.map(
      (variance, d) =>
        shareA[d] * variance + shareB[d] * b.variance[d] + shareA[d] * shareB[d] * gap[d] ** 2,
    ),
  };
}

/** About this many copies are shared out by the parts' lengths, so that a long part sets the median. */
const REPEATS = 40;

/**
 * One frame for all parts, whose rows are not at hand. It is the frame of a small table in which
 * copies of three rows stand for each part: its origin, and one unit to either side.
 */
function joinFrames(parts: readonly Survey[], summary: Summary): Frame {
  if (parts.length === 1) return parts[0].frame;
  const standIns: Float64Array[] = [];
  let leastUnit = new Float64Array(summary.columns);
  for (const { frame, summary: own } of parts) {
    // A constant column has another column's unit, which says nothing of its own rows.
    const unit = frame.unit.map((length, d) => (own.variance[d] > 0 ? length : 0));
    const middle = frame.origin.map((origin, d) =>
      own.observed?.[d] === 0 ? summary.mean[d] : origin,
    );
    const three = concatenate(
      [-1, 0, 1].map((side) => middle.map((origin, d) => origin + side * unit[d])),
    );
    const copies = (REPEATS * own.weightedRows) / summary.weightedRows;
    for (let copy = 0; copy < copies; copy++) standIns.push(three);
    leastUnit = leastUnit.map((least, d) => Math.max(least, unit[d]));
  }
  const rows = 3 * standIns.length;
  const [values, weights] = [concatenate(standIns), new Float64Array(rows).fill(1)];
  const joined = frameOfRows({ ...summary, rows, weightedRows: rows, values, weights }, leastUnit);
  const frames = [joined, ...parts.map(({ frame }) => frame)];
  return {
    ...joined,
    tooWide: frames.some(({ tooWide }) => tooWide),
    farColumn: frames.find(({ farColumn }) => farColumn !== undefined)?.farColumn,
  };
}

/** The survey of all the parts' rows. Some part must have weight. */
export function joinSurveys(parts: readonly Survey[]): Survey {
  const weighted = parts.filter(({ summary }) => summary.weightedRows > 0);
  const summary = weighted.map((part) => part.summary).reduce(joinSummaries);
  const rows = total(parts.map((part) => part.summary.rows));
  return { summary: { ...summary, rows }, frame: joinFrames(weighted, summary) };
}
