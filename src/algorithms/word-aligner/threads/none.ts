// The threads work on one table, and ordinary pages cannot share memory.
import type * as InNode from './node.js';

const none = (): undefined => undefined;

export const threadsFor: typeof InNode.threadsFor = none;
export const findAhead: typeof InNode.findAhead = none;
export const sortAhead: typeof InNode.sortAhead = none;
export const floatsFor: typeof InNode.floatsFor = ({ columnOf }) =>
  new Float32Array(columnOf.length);
export { writeProbabilities as runStemJob } from '../models/stem-rows.js';
