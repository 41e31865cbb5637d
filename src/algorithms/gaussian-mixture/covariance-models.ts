import { alongOwnAxes, alongSharedAxes, type Update } from './orientation.js';
import {
  allEqual,
  averaged,
  equalShape,
  equalVolume,
  pooled,
  unconstrained,
} from './volume-and-shape.js';

/** scikit-learn's types: one matrix for each component, one for all, one diagonal each, or one variance each. */
export type BasicCovarianceType = 'full' | 'tied' | 'diag' | 'spherical';

/** mclust's names for a volume, a shape and an orientation, each Equal, Variable or the Identity. */
type FamilyName = 'EII' | 'VII' | `${'E' | 'V'}${'E' | 'V'}${'I' | 'E' | 'V'}`;

/** One of scikit-learn's four types, such as `'full'`, or of mclust's fourteen, such as `'VEV'`. */
export type CovarianceType = BasicCovarianceType | FamilyName;

/** A constraint on the components' covariances. */
export interface CovarianceModel {
  readonly name: CovarianceType;
  /** The type whose shape its `covariances` have. */
  readonly basic: BasicCovarianceType;
  /** Whether it is narrower than that type, by something that the components have in common. */
  readonly isConstrained: boolean;
  /** Whether its update needs each component's whole scatter matrix, rather than the diagonal. */
  readonly dense: boolean;
  /** Whether one covariance stands for all components. */
  readonly shared: boolean;
  /** Whether a covariance is one variance, the same in every direction. */
  readonly round: boolean;
  /** The shape of `covariances`. */
  shape(count: number, columns: number): number[];
  freeParameters(count: number, columns: number): number;
  readonly update: Update;
}

/** Each basic type's name in the family, its update, and the shape of its `covariances`. */
const BASIC: Record<BasicCovarianceType, [FamilyName, Update, CovarianceModel['shape']]> = {
  full: ['VVV', unconstrained, (count, columns) => [count, columns, columns]],
  tied: ['EEE', pooled, (_, columns) => [columns, columns]],
  diag: ['VVI', unconstrained, (count, columns) => [count, columns]],
  spherical: ['VII', averaged, (count) => [count]],
};

/** The family, in mclust's order: how each is laid out, and any update other than that layout's own. */
const ROWS: Record<FamilyName, [BasicCovarianceType, Update?]> = {
  EII: ['spherical', (sizes, own) => allEqual(sizes, averaged(sizes, own))],
  VII: ['spherical'],
  EEI: ['diag', allEqual],
  VEI: ['diag', equalShape],
  EVI: ['diag', equalVolume],
  VVI: ['diag'],
  EEE: ['tied'],
  VEE: ['full', alongSharedAxes(equalShape)],
  EVE: ['full', alongSharedAxes(equalVolume)],
  VVE: ['full', alongSharedAxes(unconstrained)],
  EEV: ['full', alongOwnAxes(allEqual)],
  VEV: ['full', alongOwnAxes(equalShape)],
  EVV: ['full', alongOwnAxes(equalVolume)],
  VVV: ['full'],
};

export const BASIC_TYPES = Object.keys(BASIC) as BasicCovarianceType[];
export const FAMILY = Object.keys(ROWS) as FamilyName[];

/** A volume is one number, a shape D − 1, and an orientation D(D − 1)/2. */
function parametersOf(letters: FamilyName, count: number, columns: number): number {
  const copies = (place: number): number => ({ E: 1, V: count })[letters[place]] ?? 0;
  return copies(0) + (copies(1) + (copies(2) * columns) / 2) * (columns - 1);
}

function modelOf(name: CovarianceType): CovarianceModel {
  const letters = name in BASIC ? BASIC[name as BasicCovarianceType][0] : (name as FamilyName);
  const [basic, constrained] = ROWS[letters];
  const [, update, shape] = BASIC[basic];
  return {
    name,
    basic,
    isConstrained: Boolean(constrained),
    dense: basic === 'full' || basic === 'tied',
    shared: basic === 'tied',
    round: basic === 'spherical',
    shape,
    freeParameters: (count, columns) => parametersOf(letters, count, columns),
    update: constrained ?? update,
  };
}

export const COVARIANCE_MODELS = {} as Record<CovarianceType, CovarianceModel>;
for (const name of [...BASIC_TYPES, ...FAMILY]) COVARIANCE_MODELS[name] = modelOf(name);
