import type { Loop } from '../blocks.js';
import { distances, lloydStatistics, nearestLabels, nearestPairs } from '../plain/centers.js';
import { fuzzyStatistics, memberships } from '../plain/fuzzy.js';
import { shiftSums } from '../plain/mean-shift.js';
import {
  likeliestLabels,
  likelihoods,
  logDensities,
  moments,
  responsibilities,
} from '../plain/mixture.js';

/** The loops that a thread can run. A message names one by its place here. */
export const LOOPS: readonly Loop<never, unknown>[] = [
  distances,
  lloydStatistics,
  nearestLabels,
  nearestPairs,
  fuzzyStatistics,
  memberships,
  shiftSums,
  likelihoods,
  likeliestLabels,
  logDensities,
  moments,
  responsibilities,
];
