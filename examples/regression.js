// Fits a mixture to points (x, y) near y = sin x, and reads y off it for a given x.
import { GaussianMixture } from 'gpu-em';

const noise = GaussianMixture.fromParameters({
  covarianceType: 'spherical',
  weights: [1],
  means: [[0]],
  covariances: [0.1 ** 2],
}).sample(2000).samples.data;
const points = Array.from(noise, (error, i) => {
  const x = (2 * Math.PI * i) / noise.length;
  return [x, Math.sin(x) + error];
});

const gmm = await new GaussianMixture({ nComponents: 8 }).fit(points);

// For the expected y alone, leave it out of each row.
const xs = [1, 3, 5];
const filled = await gmm.impute(xs.map((x) => [x, NaN]));

for (const [i, x] of xs.entries()) {
  // The conditional is a mixture too, so it also says how far y may stray.
  const draws = gmm.conditional([0], [x]).sample(1000).samples.data.sort();
  const [y, low, high] = [filled.get(i, 1), draws[50], draws[950]].map((value) => value.toFixed(2));
  console.log(`sin ${x} ≈ ${y}, and 90% of points lie from ${low} to ${high}`);
}
