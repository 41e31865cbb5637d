import type { Demand } from '../../backends/choice.js';
import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import type { Summary } from '../../data/table.js';
import { padded } from '../../gpu/runtime/extents.js';
import { checkEnoughRows, fitWork } from '../shared/options.js';
import { checkSize } from './given-parameters.js';
import { momentShape } from './mixture.js';
import { givenStart, type MixtureSettings, shapeFor } from './options.js';
import { expectationCost } from './passes/expectation.js';

/** Refuses data that these settings cannot fit, or sizes up the job. */
export function assessFit(settings: MixtureSettings, summary: Summary): Demand {
  const { rows, columns } = summary;
  const shape = shapeFor(settings, summary);
  const staged = settings.pipeline === 'staged';
  checkEnoughRows('nComponents', shape.count, summary);
  checkSize(shape);
  if (settings.noise && shape.columns === 0) {
    throw new InputError(
      'noise needs a numeric column, in which rows can lie far out. Leave it out.',
    );
  }
  if (staged && padded(shape.count) * columns > LIMITS.rowScratch) {
    throw new InputError(
      `pipeline 'staged' takes nComponents × columns up to ${LIMITS.rowScratch}. Use 'fused'.`,
    );
  }
  givenStart(settings, shape.columns);
  const rowWork = 2 * expectationCost(momentShape(shape)).work;
  return { work: fitWork(settings, rows * rowWork), wantsGpu: staged };
}
