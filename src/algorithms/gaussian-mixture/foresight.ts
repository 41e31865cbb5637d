import type { Foresight } from '../../backends/backend.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import { foreseeKMeans, MOST_FORESEEN_VALUES } from '../k-means/foresight.js';
import { divisionPass } from '../shared/division-pass.js';
import { hasPlainUpdate } from './maximum-likelihood.js';
import { type MixtureSettings, shapeFor } from './options.js';
import { mixtureOnDevice } from './passes/tuned.js';

/** What a default start runs, and then EM if the components overlap. */
export function foreseeMixture(
  settings: MixtureSettings,
  summary: Summary,
  target: Target,
  { isBayesian = false } = {},
): ReturnType<Foresight> {
  const shape = shapeFor(settings, summary);
  const { model, count, columns } = shape;
  const { dense } = model;
  const entries = count * columns * (dense ? columns : 1);
  if (entries > MOST_FORESEEN_VALUES || settings.pipeline === 'staged') return [];
  const means = new Float64Array(count * columns);
  const factors = new Float64Array(entries);
  const offsets = new Float64Array(count);
  const gaussians = { count, columns, dense, means, factors, offsets, collinear: false };
  const facts = { model, regCovar: settings.regCovar, summary, mayBeFast: true };
  const updatesOnHost = isBayesian || !hasPlainUpdate(shape, settings);
  const iteration = updatesOnHost
    ? undefined
    : mixtureOnDevice(gaussians, target, facts, () => undefined);
  if (settings.meansInit && settings.weightsInit && settings.precisionsInit) return [iteration];
  const division = divisionPass.wgsl?.(
    { count, columns, centers: means, anchors: means, dense },
    target,
  );
  return [...foreseeKMeans(count, target), division, iteration];
}
