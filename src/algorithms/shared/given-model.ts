import { InputError } from '../../core/errors.js';
import { checkLayout, type Layout, type TableSettings } from '../../data/layout.js';
import type { Scaling } from '../../data/scaling.js';
import type { FitReport } from './saving.js';

/** The report of a model that took its parameters from elsewhere. */
export const NO_FIT: FitReport = { nIter: 0, converged: false, backend: 'none', warnings: [] };

/** The layout of such a model. It has seen no rows, so it must be told any scaling. */
export function givenLayout(
  owner: string,
  { columns: names, standardize }: TableSettings,
  scaling: Scaling | undefined,
  columns: number,
  categories?: Layout['categories'],
): Layout {
  if (standardize && !scaling) {
    throw new InputError(
      `${owner}: standardize has no rows to learn from here. Give scaling: { mean, scale } among the parameters.`,
    );
  }
  const layout = { names, scaling, categories };
  checkLayout(layout, columns + (categories?.length ?? 0));
  return layout;
}
