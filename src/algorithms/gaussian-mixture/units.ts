import type { Gaussians } from '../../core/jobs.js';
import { type Scaling, scaled, unscaled } from '../../data/scaling.js';
import type { Mixture, MixtureShape } from './mixture.js';

// Without a scaling, these functions change nothing.

/** Multiplies entry (a, b) by (scale_a · scale_b)^power. A spherical variance has no column, and stays. */
export function stretched(
  { model, columns }: MixtureShape,
  covariances: Float64Array,
  scaling: Scaling | undefined,
  power: 1 | -1,
): Float64Array {
  if (!scaling || model.round) return covariances;
  const { scale } = scaling;
  return covariances.map((entry, at) => {
    const b = at % columns;
    const a = model.dense ? Math.floor(at / columns) % columns : b;
    return entry * (scale[a] * scale[b]) ** power;
  });
}

function converted(mixture: Mixture, scaling: Scaling | undefined, power: 1 | -1): Mixture {
  const { means, covariances, noise } = mixture;
  const move = power > 0 ? unscaled : scaled;
  return {
    ...mixture,
    means: move(means, scaling),
    covariances: stretched(mixture, covariances, scaling, power),
    noise: noise && {
      weight: noise.weight,
      center: move(noise.center, scaling),
      widths: noise.widths.map((width, d) => width * (scaling?.scale[d] ?? 1) ** power),
    },
  };
}

/** A mixture as users see it. */
export function inDataUnits(mixture: Mixture, scaling: Scaling | undefined): Mixture {
  return converted(mixture, scaling, 1);
}

/** The reverse of `inDataUnits`. */
export function inScaledUnits(mixture: Mixture, scaling: Scaling | undefined): Mixture {
  return converted(mixture, scaling, -1);
}

/** A density loses a whole row's `logStretch`, so each gap must first give its own part back. */
export function withGapStretch(gaussians: Gaussians, scaling: Scaling | undefined): Gaussians {
  return scaling
    ? { ...gaussians, gapOffsets: Float64Array.from(scaling.scale, Math.log) }
    : gaussians;
}
