import { fuzzyGapQuery } from './algorithms/fuzzy-c-means/iteration.js';
import { fuzzyPass, hostFuzzyPass, membershipPass } from './algorithms/fuzzy-c-means/passes.js';
import { extentQuery } from './algorithms/gaussian-mixture/noise.js';
import { momentsPass } from './algorithms/gaussian-mixture/passes/moments-pass.js';
import {
  labelPass,
  likelihoodPass,
  logDensityPass,
  responsibilityPass,
} from './algorithms/gaussian-mixture/passes/row-passes.js';
import { stagedPass } from './algorithms/gaussian-mixture/passes/staged-pass.js';
import { farthestQuery } from './algorithms/k-means/farthest.js';
import { arcsQuery } from './algorithms/k-means/inertia.js';
import { lloydPass } from './algorithms/k-means/pass.js';
import { reassignPass } from './algorithms/k-means/running-sums.js';
import { lloydGapQuery, manyCentersQuery } from './algorithms/k-means/sums.js';
import { shiftPass } from './algorithms/mean-shift/pass.js';
import { dispersionQuery } from './algorithms/scores/dispersion.js';
import { distanceSumsPass } from './algorithms/scores/distance-sums-pass.js';
import { pickQuery } from './algorithms/scores/subsample.js';
import { distancesPass, nearestLabelPass, nearestPass } from './algorithms/shared/distances.js';
import { divisionPass, hostDivisionPass } from './algorithms/shared/division-pass.js';
import { nearestFewPass } from './algorithms/shared/nearest-few.js';
import {
  drawQuery,
  inertiaQuery,
  largestKeysQuery,
  wholeQuery,
} from './algorithms/shared/sampling.js';
import type { AnyPass } from './backends/pass.js';
import { levelsQuery } from './sources/levels.js';
import type { Query } from './sources/rows.js';

// By these lists, threads and a cluster's workers find what a message names. So no message carries code.

export const PASSES: readonly AnyPass[] = [
  distancesPass,
  nearestLabelPass,
  nearestPass,
  nearestFewPass,
  divisionPass,
  hostDivisionPass,
  lloydPass,
  reassignPass,
  fuzzyPass,
  hostFuzzyPass,
  membershipPass,
  shiftPass,
  momentsPass,
  stagedPass,
  likelihoodPass,
  labelPass,
  responsibilityPass,
  logDensityPass,
  distanceSumsPass,
];

export const QUERIES: readonly Query<unknown, unknown>[] = [
  wholeQuery,
  drawQuery,
  inertiaQuery,
  largestKeysQuery,
  farthestQuery,
  manyCentersQuery,
  arcsQuery,
  dispersionQuery,
  pickQuery,
  lloydGapQuery,
  fuzzyGapQuery,
  levelsQuery,
  extentQuery,
];
