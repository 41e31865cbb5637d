// Recovers a known mixture from its own samples.
import { GaussianMixture } from 'gpu-em';

const truth = GaussianMixture.fromParameters({
  weights: [0.7, 0.3],
  means: [[0, 0], [5, 2]],
  covariances: [[[1, 0.8], [0.8, 1]], [[0.5, 0], [0, 2]]],
});
const { samples } = truth.sample(5000);

const gmm = await new GaussianMixture({ nComponents: 2 }).fit(samples);
console.log('weights', gmm.weights);
console.log('means', gmm.means);
console.log('a row between the two', (await gmm.predictProba([[3, 2]])).getRow(0));
