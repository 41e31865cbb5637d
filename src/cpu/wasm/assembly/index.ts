// This folder is AssemblyScript, which scripts/build-wasm.ts compiles. Arrays are passed by address.
export {
  addLabelled,
  beginBounds,
  doubtful,
  doubtfulCount,
  keepCopies,
  listUnsettled,
  moved,
  movedCount,
  renewMeasured,
  screenUnsettled,
  sumMoved,
  unsettled,
} from './bounds';
export { sumDistances } from './distance-sums';
export { manhattanDistances, scaledDistances, squaredDistances } from './distances';
export { beginSums } from './exact-sums';
export { toRowTerms, toShares } from './fuzzy';
export { addShifts } from './mean-shift';
export { allocate, reserve } from './memory';
export { normalize, toCosts, toDensities, weightsOver } from './mixture';
export { addDeviations, addMoments, fillByLabel, mirror, prepareDenseScatter } from './moments';
export { addAssigned, findNearest } from './nearest';
export { meanOf, prepareScreen } from './screen';
export {
  begin,
  fillPanels,
  findSmallest,
  panels,
  rows,
  scaleRows,
  setSize,
  TILE,
  transpose,
  weightedSum,
  weights,
  widen,
} from './tile';
export { packFactors, whitenedDistances, whitenPanels } from './whitening';
