import type { ParameterShape } from '../layout.js';

/**
 * An iteration on rows with gaps keeps its `parameters` and `totals` in the table's own columns, as
 * the update wants them. Its pass has `wide` parameters and `wideTotals`, in the filled table's.
 *
 * For each of the table's own columns, `gaps` holds its fill and the column of its mark, or 0 for none.
 */
export interface GapPlan extends ParameterShape {
  readonly wideColumns: number;
  /** What a mark holds for a gap. */
  readonly mark: number;
  readonly count: number;
  /** Whether the totals are about the anchors, rather than the origin. A mark's anchor is always 0. */
  readonly anchored: boolean;
  readonly threads: number;
}

/** The entries of the terms, past the objective, from which the host sees whether too much cancelled. */
export const GAP_TERMS = { extra: 1, doubts: 3 } as const;
