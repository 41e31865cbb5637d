import type { Shader, ShaderSource } from '../../core/kernel.js';
import { shaderOf } from './text.js';

type Writers = typeof import('./large-shaders.js');

/** Shaders whose text an app loads when the first of them is compiled. */
function onDemand<Plan>(
  name: string,
  pick: (writers: Writers) => (plan: Plan) => ShaderSource,
): (plan: Plan) => Shader {
  return shaderOf(name, async (plan: Plan) => pick(await import('./large-shaders.js'))(plan));
}

export const tiledProduct = /* @__PURE__ */ onDemand('product', (all) => all.tiledProduct);
export const toHalves = /* @__PURE__ */ onDemand('halves', (all) => all.toHalves);
export const tensorScreen = /* @__PURE__ */ onDemand('tensor screen', (all) => all.tensorScreen);
export const tensorKnownAnswer = /* @__PURE__ */ onDemand(
  'tensor known answer',
  (all) => all.tensorKnownAnswer,
);
export const splitCoefficients = /* @__PURE__ */ onDemand(
  'coefficients',
  (all) => all.splitCoefficients,
);
export const splitScores = /* @__PURE__ */ onDemand('split scores', (all) => all.splitScores);
export const splitSums = /* @__PURE__ */ onDemand('split sums', (all) => all.splitSums);
export const splitKnownAnswer = /* @__PURE__ */ onDemand(
  'split known answer',
  (all) => all.splitKnownAnswer,
);
export const shareMatrix = /* @__PURE__ */ onDemand('shares', (all) => all.shareMatrix);
export const sortLabels = /* @__PURE__ */ onDemand('sort', (all) => all.sortLabels);
export const sumSorted = /* @__PURE__ */ onDemand('sorted sums', (all) => all.sumSorted);
export const moveCenters = /* @__PURE__ */ onDemand('move centers', (all) => all.moveCenters);
export const weightedSums = /* @__PURE__ */ onDemand('sums', (all) => all.weightedSums);
export const markShares = /* @__PURE__ */ onDemand('mark', (all) => all.markShares);
export const listedSums = /* @__PURE__ */ onDemand('listed sums', (all) => all.listedSums);
export const updateGaussians = /* @__PURE__ */ onDemand(
  'update gaussians',
  (all) => all.updateGaussians,
);
export const adoptUpdate = /* @__PURE__ */ onDemand('adopt', (all) => all.adoptUpdate);
export const addPartials = /* @__PURE__ */ onDemand('add', (all) => all.addPartials);
export const clearCounter = /* @__PURE__ */ onDemand('clear', (all) => all.clearCounter);
export const widenCenters = /* @__PURE__ */ onDemand('widen centers', (all) => all.widenCenters);
export const levelCenters = /* @__PURE__ */ onDemand('level centers', (all) => all.levelCenters);
export const widenGaussians = /* @__PURE__ */ onDemand(
  'widen gaussians',
  (all) => all.widenGaussians,
);
export const narrowSums = /* @__PURE__ */ onDemand('narrow sums', (all) => all.narrowSums);
export const narrowMoments = /* @__PURE__ */ onDemand('narrow moments', (all) => all.narrowMoments);
