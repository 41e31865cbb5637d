import { recordSize, vectorsIn, whiteningSize } from '../layout.js';
import type { UpdatePlan } from './journal.js';

/** In floats. */
export function pageSize({
  count,
  columns,
  second,
  whitens,
}: Pick<UpdatePlan, 'count' | 'columns' | 'second' | 'whitens'>): number {
  const whitening = whitens ? whiteningSize(columns) : 0;
  return 4 * (1 + count * (recordSize(columns, second) + vectorsIn(columns) + whitening));
}
