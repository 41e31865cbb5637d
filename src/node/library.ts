// Built as dist/library.cjs, the one copy of the library that Node's entries share: the public
// exports, and what the cluster entry needs beyond them.
export { fuzzySumsOnHost } from '../algorithms/fuzzy-c-means/iteration.js';
export { productsAbout } from '../algorithms/fuzzy-c-means/metric.js';
export { fuzzyPass } from '../algorithms/fuzzy-c-means/passes.js';
export { fusedPass } from '../algorithms/gaussian-mixture/fused-pass.js';
export { likelihoodPass } from '../algorithms/gaussian-mixture/row-passes.js';
export { stagedPass } from '../algorithms/gaussian-mixture/staged-pass.js';
export { farthestInPart } from '../algorithms/k-means/farthest.js';
export { lloydPass } from '../algorithms/k-means/pass.js';
export {
  drawInPart,
  largestKeysInPart,
  type Sample,
  wholePart,
} from '../algorithms/shared/sampling.js';
export { sampleSize } from '../algorithms/shared/seeding.js';
export { backendSchema, isSplit } from '../backends/choice.js';
export { cpuBackend } from '../backends/host-backend.js';
export { callEntries, weightedEntries } from '../core/call-options.js';
export { count, messageOf } from '../core/errors.js';
export { LIMITS } from '../core/limits.js';
export * as schema from '../core/schema.js';
export { Task } from '../core/task.js';
export type { Frame } from '../data/frame.js';
export { inSlices } from '../data/grid.js';
export { joinSurveys, type Survey, surveyOf } from '../data/survey.js';
export type { Summary, Table } from '../data/table.js';
export * from '../index.js';
export { MemoryRows } from '../sources/memory-rows.js';
export { Remote, type Request } from '../sources/place.js';
export { type Question, Rows } from '../sources/rows.js';
export { lastingBackend, ownTable } from '../sources/upload.js';
