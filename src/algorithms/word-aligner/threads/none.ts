import type { AlignerThreads } from './types.js';

/** The threads work on one table, and ordinary pages cannot share memory. */
export function threadsFor(_cells: number, _isHmm: boolean): AlignerThreads | undefined {
  return undefined;
}
