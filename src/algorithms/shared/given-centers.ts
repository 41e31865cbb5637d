import { columnOf, range, total } from '../../core/arrays.js';
import type { Centers } from '../../core/jobs.js';
import { arrayCopy, optional, parse } from '../../core/schema.js';
import type { Points } from '../../data/forms.js';
import { type Frame, frameAround } from '../../data/frame.js';
import type { TableSettings } from '../../data/layout.js';
import { type Scaling, scaled } from '../../data/scaling.js';
import { sphereOf } from '../../data/sphere.js';
import { readCenters } from './centers-state.js';
import { givenLayout, NO_FIT } from './given-model.js';
import { type FitContext, scalingSchema } from './saving.js';
import { toSphere } from './spherical.js';

/** Centres that were found elsewhere, in the data's units, and any scaling of their distances. */
export interface GivenCenters {
  readonly centers: Points;
  readonly scaling?: Scaling;
}

/** The centres stand in for the rows that the model has not seen. */
function frameOfCenters({ count, columns, centers }: Centers): Frame {
  const all = range(columns).map((d) => columnOf(centers, d, columns));
  const mean = Float64Array.from(all, (column) => total(column) / count);
  const variance = mean.map((middle, d) => total(all[d].map((x) => (x - middle) ** 2)) / count);
  return frameAround({ mean, variance });
}

/** Checks the arguments of `fromParameters`. The centres come back scaled. */
export function readGivenCenters<Settings extends TableSettings & { readonly metric: string }>(
  algorithm: string,
  parameters: GivenCenters,
  options: object | undefined,
  checkOptions: (options: object) => Settings,
): FitContext & { readonly settings: Settings; readonly centers: Centers } {
  const owner = `${algorithm}.fromParameters`;
  const entries = { centers: arrayCopy(), scaling: optional(scalingSchema()) };
  const { centers: rows, scaling } = parse(owner, entries, parameters, 'parameter');
  const given = readCenters(rows, 'centers', rows.length);
  const implied = scaling && { standardize: true };
  const settings = checkOptions({ ...options, ...implied, nClusters: rows.length });
  const layout = givenLayout(owner, settings, scaling, given.columns);
  const centers = { ...given, centers: scaled(given.centers, scaling) };
  const frame = frameOfCenters(toSphere(centers, sphereOf(settings.metric), 'centers'));
  return { settings, centers, layout, frame, fit: NO_FIT };
}
