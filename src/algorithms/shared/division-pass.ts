import * as v from 'valibot';
import type { SumPass } from '../../backends/pass.js';
import { total } from '../../core/arrays.js';
import type { DivisionJob, Moments } from '../../core/jobs.js';
import { LIMITS } from '../../core/limits.js';
import { centersWith, floats } from '../../core/message-schemas.js';
import * as plain from '../../cpu/plain/mixture.js';
import * as reference from '../../cpu/reference/mixture.js';
import * as wasm from '../../cpu/wasm/mixture.js';
import { withMarks } from '../../data/filled.js';
import { assignRows } from '../../kernels/portable/centers/compiled.js';
import { distanceCost, isEuclidean, launchNearest } from './distances.js';
import { bare, extraOf, filledCenters, isResolved, resolvesAllRows } from './filled-centers.js';
import { withoutFills } from './filled-sums.js';
import { momentLengths, momentScratch, readMoments } from './moments.js';
import { PackedParameters } from './tuned/parameters.js';
import { hasTunedMetric, labelling } from './tuned/scoring.js';
import { softSumming } from './tuned/soft-summing.js';
import { hardSumming, sumForm, sumsFit } from './tuned/summing.js';

/** The moments of the rows that lie nearest to each centre, in float64 whatever the back end. */
export const hostDivisionPass: SumPass<DivisionJob, Moments> = {
  name: 'division on the host',
  jobSchema: ({ columns }) =>
    v.pipe(
      centersWith<DivisionJob>(columns, { anchors: floats(), dense: v.boolean() }),
      v.check((job) => job.anchors.length === job.centers.length),
      v.check((job) => !job.dense || columns <= LIMITS.denseColumns),
    ),
  statistics: momentLengths,
  cost(job) {
    const { work, scratch } = distanceCost(job);
    const products = job.dense ? (job.count * job.columns ** 2) / 2 : 0;
    return { work: 2 * work + products, scratch: Math.max(scratch, momentScratch(job)) };
  },
  reference: reference.divisionMoments,
  plain: plain.divisionMoments,
  wasm: wasm.divisionMoments,
  isScreened: isEuclidean,
};

/** The same on any back end. A mixture starts from these. */
export const divisionPass: SumPass<DivisionJob, Moments> = {
  ...hostDivisionPass,
  name: 'division',
  async filled(rows, job) {
    const wide = job.dense ? undefined : filledCenters(job, rows);
    if (!wide || !resolvesAllRows(rows)) return undefined;
    const anchors = withMarks(job.anchors, rows.filling);
    const sums = await rows.sum(divisionPass, { ...bare(wide), anchors, dense: false });
    const observed = withoutFills(sums, anchors, rows.filling);
    const { weight, deviation, scatter } = observed;
    const isSound = isResolved(total(scatter), extraOf(observed, wide, rows), rows);
    return isSound ? { weight, deviation, scatter } : undefined;
  },
  portable(tile, job) {
    const { matrix: rowTerms } = launchNearest(tile, job);
    const shares = tile.gpu.launch(assignRows, tile.shapeFor(job.count), {}, rowTerms);
    const anchors = tile.uploadPoints(job.anchors);
    return readMoments(tile, job, { shares, rowTerms }, anchors).map(({ moments }) => moments);
  },
  wgsl(job, target) {
    const second = job.dense ? 'dense' : 'diagonal';
    if (!hasTunedMetric(job) || !sumsFit(job, second)) return undefined;
    const scoring = labelling(job, target);
    const parameters = new PackedParameters(scoring.plan, target.frame, job, job.anchors);
    const summing = job.dense
      ? softSumming(scoring, 'label', 'dense')
      : hardSumming(scoring, 'diagonal');
    return sumForm(summing, parameters, (moments) => moments);
  },
};
