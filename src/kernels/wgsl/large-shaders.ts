// Import this only through on-demand.ts. These are a sixth of a small app, and only WebGPU needs them.
export { narrowMoments, narrowSums } from './gaps/narrow.js';
export { levelCenters, widenCenters, widenGaussians } from './gaps/widen.js';
export { tensorKnownAnswer, tensorScreen, toHalves } from './product/tensor-screen.js';
export { tiledProduct } from './product/tiled-product.js';
export { splitCoefficients } from './split/coefficients.js';
export { splitKnownAnswer } from './split/known-answer.js';
export { splitScores } from './split/scores.js';
export { splitSums } from './split/sums.js';
export { addPartials, clearCounter } from './sums/add-partials.js';
export { listedSums } from './sums/listed-sums.js';
export { markShares } from './sums/marks.js';
export { shareMatrix } from './sums/shares.js';
export { sortLabels, sumSorted } from './sums/sorted-sums.js';
export { weightedSums } from './sums/weighted-sums.js';
export { moveCenters } from './updates/move-centers.js';
export { updateGaussians } from './updates/update-gaussians.js';
export { adoptUpdate } from './updates/whitening.js';
