import { recordSize, vectorsIn, whiteningSize } from '../layout.js';
import type { UpdatePlan } from './journal.js';

/** In floats. */
export function pageSize(plan: Omit<UpdatePlan, 'pages' | 'threads'>): number {
  const { count, columns, second, whitens } = plan;
  const whitening = whitens ? whiteningSize(plan) : 0;
  return 4 * (1 + count * (recordSize(columns, second) + vectorsIn(columns) + whitening));
}
