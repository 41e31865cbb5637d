import type { FilledRows, RowPass, SumPass, Visit } from '../../../backends/pass.js';
import { dot, largest } from '../../../core/arrays.js';
import type { ExpectedMoments, Gaussians, Likelihoods, MomentsJob } from '../../../core/jobs.js';
import { withMarks } from '../../../data/filled.js';
import { withoutFills } from '../../shared/filled-sums.js';
import { ROOT_TAU } from '../noise.js';

// A diagonal mixture on rows with gaps is a diagonal mixture on the filled table. A fill adds
// log N(fill) to a component's log density, and the mark's own Gaussian takes that away again.

interface FilledGaussians {
  readonly gaussians: Gaussians;
  /** For each column: what all components share of that, and the host adds for each gap. */
  readonly levels: Float64Array;
}

/** Past half this many squared standard deviations from a fill, its cancelling costs too many digits. */
export const MOST_CANCELLED = { float32: 1e3, float64: 1e7 } as const;

export function filledGaussians(
  job: Gaussians,
  { filling, float32 }: Pick<FilledRows, 'filling' | 'float32'>,
): FilledGaussians | undefined {
  const { count, columns, dense, offsets } = job;
  if (dense) return undefined;
  const { fill, marked, marks } = filling;
  const [means, factors] = [job.means, job.factors].map((entries) => withMarks(entries, filling));
  const width = means.length / count;
  const levels = new Float64Array(columns);
  for (let g = 0; g < marked.length; g++) {
    const d = marked[g];
    const halfSquares = offsets.map(
      (_, m) => ((fill[d] - means[m * width + d]) * factors[m * width + d]) ** 2 / 2,
    );
    if (largest(halfSquares) > MOST_CANCELLED[float32 ? 'float32' : 'float64']) return undefined;
    const costs = halfSquares.map((half, m) => half - Math.log(factors[m * width + d] / ROOT_TAU));
    costs[count - 1] += job.lastGapOffset ?? 0;
    const most = largest(costs);
    costs.forEach((cost, m) => {
      factors[m * width + columns + g] = Math.sqrt(2 * (most - cost)) / marks[g];
    });
    levels[d] = most + (job.gapOffsets?.[d] ?? 0);
  }
  const gaussians = { count, columns: width, dense, means, factors, offsets, collinear: false };
  return { gaussians, levels };
}

/** The levels of all the rows' gaps. */
function levelOfAll({ levels }: FilledGaussians, { filling: { table } }: FilledRows): number {
  const { observed, totalWeight } = table;
  return dot(
    levels,
    levels.map((_, d) => totalWeight - (observed?.[d] ?? totalWeight)),
  );
}

/** For a pass whose results the levels do not change, unless they `areDensities`. */
export async function eachFilled(
  rows: FilledRows,
  pass: RowPass<Gaussians>,
  job: Gaussians,
  visit: Visit<Float64Array>,
  areDensities = false,
): Promise<boolean> {
  const filled = filledGaussians(job, rows);
  if (!filled) return false;
  const { values, columns } = rows.filling.table;
  await rows.each(pass, filled.gaussians, (results, firstRow) => {
    for (let i = 0, at = firstRow * columns; areDensities && i < results.length; i++) {
      for (let d = 0; d < columns; d++)
        if (Number.isNaN(values[at++])) results[i] += filled.levels[d];
    }
    visit(results, firstRow);
  });
  return true;
}

export async function filledLikelihoods(
  rows: FilledRows,
  pass: SumPass<Gaussians, Likelihoods>,
  job: Gaussians,
): Promise<Likelihoods | undefined> {
  const filled = filledGaussians(job, rows);
  if (!filled) return undefined;
  const sums = await rows.sum(pass, filled.gaussians);
  const level = levelOfAll(filled, rows);
  sums.logLikelihood[0] += level;
  sums.classified[0] += level;
  return sums;
}

/** In place of its fill, each gap counts with its component's own mean and variance. */
export async function filledMoments(
  rows: FilledRows,
  pass: SumPass<MomentsJob, ExpectedMoments>,
  job: MomentsJob,
): Promise<ExpectedMoments | undefined> {
  const filled = filledGaussians(job.gaussians, rows);
  if (!filled) return undefined;
  const { means, factors } = job.gaussians;
  const anchors = withMarks(job.anchors, rows.filling);
  const sums = await rows.sum(pass, { gaussians: filled.gaussians, anchors });
  const { weight, deviation, scatter, missed } = withoutFills(sums, anchors, rows.filling);
  missed.forEach((share, at) => {
    if (share === 0) return;
    const shift = means[at] - job.anchors[at];
    deviation[at] += share * shift;
    scatter[at] += share * (shift ** 2 + factors[at] ** -2);
  });
  const logLikelihood = Float64Array.of(sums.logLikelihood[0] + levelOfAll(filled, rows));
  return { weight, deviation, scatter, logLikelihood };
}
