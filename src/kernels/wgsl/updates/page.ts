import { recordSize, vectorsIn } from '../layout.js';
import type { UpdatePlan } from './journal.js';

/** In floats. */
export function pageSize({
  count,
  columns,
  second,
}: Pick<UpdatePlan, 'count' | 'columns' | 'second'>): number {
  return 4 * (1 + count * (recordSize(columns, second) + vectorsIn(columns)));
}
