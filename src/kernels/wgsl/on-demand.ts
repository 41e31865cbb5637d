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

export const tiledProduct = onDemand('product', (all) => all.tiledProduct);
export const toHalves = onDemand('halves', (all) => all.toHalves);
export const tensorScreen = onDemand('tensor screen', (all) => all.tensorScreen);
export const tensorKnownAnswer = onDemand('tensor known answer', (all) => all.tensorKnownAnswer);
export const shareMatrix = onDemand('shares', (all) => all.shareMatrix);
export const sortLabels = onDemand('sort', (all) => all.sortLabels);
export const sumSorted = onDemand('sorted sums', (all) => all.sumSorted);
export const moveCenters = onDemand('move centers', (all) => all.moveCenters);
export const whitenedSums = onDemand('whitened sums', (all) => all.whitenedSums);
export const updateGaussians = onDemand('update gaussians', (all) => all.updateGaussians);
export const adoptUpdate = onDemand('adopt', (all) => all.adoptUpdate);
export const addPartials = onDemand('add', (all) => all.addPartials);
export const clearCounter = onDemand('clear', (all) => all.clearCounter);
export const widenCenters = onDemand('widen centers', (all) => all.widenCenters);
export const levelCenters = onDemand('level centers', (all) => all.levelCenters);
export const widenGaussians = /* @__PURE__ */ onDemand(
  'widen gaussians',
  (all) => all.widenGaussians,
);
export const narrowSums = onDemand('narrow sums', (all) => all.narrowSums);
export const narrowMoments = /* @__PURE__ */ onDemand('narrow moments', (all) => all.narrowMoments);
