import * as v from 'valibot';
import type { SumPass } from '../../../backends/pass.js';
import { total } from '../../../core/arrays.js';
import type { ExpectedMoments, Gaussians, Moments, MomentsJob } from '../../../core/jobs.js';
import { LIMITS } from '../../../core/limits.js';
import { floats, gaussiansSchema } from '../../../core/message-schemas.js';
import * as plain from '../../../cpu/plain/mixture.js';
import * as reference from '../../../cpu/reference/mixture.js';
import * as wasm from '../../../cpu/wasm/mixture.js';
import { padded } from '../../../gpu/runtime/extents.js';
import { momentLengths, momentScratch, readMoments } from '../../shared/moments.js';
import { EVIDENCE, expectationCost, launchExpectation } from './expectation.js';
import { filledMoments } from './filled.js';
import { tunedMoments } from './tuned.js';

/** Whether the moments are summed in each component's whitened coordinates. */
function whitens({ count, columns, collinear }: Gaussians): boolean {
  return collinear && columns * padded(count) <= LIMITS.rowScratch;
}

/** The device's log densities were lowered by `level`. `totals` are the sums of the evidence. */
export function withLogLikelihood(
  moments: Moments,
  totals: Float64Array,
  level: number,
): ExpectedMoments {
  const logLikelihood = totals[EVIDENCE.logLikelihood] + level * total(moments.weight);
  return { ...moments, logLikelihood: Float64Array.of(logLikelihood) };
}

/** The E-step and the moments. Squared deviations are formed inside the sums, and never stored. */
export const momentsPass: SumPass<MomentsJob, ExpectedMoments> = {
  name: 'moments',
  jobSchema: (part) =>
    v.pipe(
      v.strictObject({ gaussians: gaussiansSchema(part), anchors: floats() }),
      v.check((job) => job.anchors.length === job.gaussians.means.length),
    ),
  statistics: ({ gaussians }) => ({ ...momentLengths(gaussians), logLikelihood: 1 }),
  cost({ gaussians }) {
    const whitened = whitens(gaussians) ? padded(gaussians.count) * gaussians.columns : 0;
    const scratch = Math.max(momentScratch(gaussians), whitened);
    return { work: 2 * expectationCost(gaussians).work, scratch };
  },
  reference: reference.moments,
  plain: plain.moments,
  wasm: wasm.moments,
  portable(tile, { gaussians, anchors }) {
    const { means, factors, apriori, evidence, level } = launchExpectation(tile, gaussians);
    const points = anchors === gaussians.means ? means : tile.uploadPoints(anchors);
    const whitening = whitens(gaussians)
      ? { factors: gaussians.factors, tensor: factors }
      : undefined;
    const expected = { shares: apriori, rowTerms: evidence };
    return readMoments(tile, gaussians, expected, points, whitening).map(({ moments, totals }) =>
      withLogLikelihood(moments, totals, level),
    );
  },
  wgsl: tunedMoments,
  filled: (rows, job) => filledMoments(rows, momentsPass, job),
};
