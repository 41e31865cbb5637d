// Built as dist/library.cjs, the one copy of the library that Node's entries share: the public
// exports, and what the cluster entry needs beyond them.
export { backendSchema, namedIn } from '../backends/choice.js';
export { cpuBackend } from '../backends/host-backend.js';
export { callEntries, weightedEntries } from '../core/call-options.js';
export { count, messageOf } from '../core/errors.js';
export { LIMITS } from '../core/limits.js';
export { floats, statisticsSchema } from '../core/message-schemas.js';
export * as schema from '../core/schema.js';
export { Task } from '../core/task.js';
export type { Frame } from '../data/frame.js';
export { inSlices } from '../data/grid.js';
export { Reader } from '../data/reader.js';
export { isRecordList } from '../data/records.js';
export { SPHERES } from '../data/sphere.js';
export { joinSurveys, type Survey, surveyOf } from '../data/survey.js';
export { type Summary, summarize, type Table } from '../data/table.js';
export { inView, isPlain, type View } from '../data/view.js';
export * from '../index.js';
export { PASSES, QUERIES } from '../passes.js';
export type { MemoryRows } from '../sources/memory-rows.js';
export {
  type DataRequest,
  Prepared,
  placeLasting,
  type Source,
  tableSource,
} from '../sources/place.js';
export { type Question, Rows } from '../sources/rows.js';
export { ownTable } from '../sources/upload.js';
