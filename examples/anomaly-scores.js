// Learns what is normal for a pump, and flags readings that are less likely than 999 in 1,000.
import { GaussianMixture, selectMixture } from 'gpu-em';

// A stand-in for its log: speed (rpm) and temperature (°C), when idle and at two loads.
const { samples: log } = GaussianMixture.fromParameters({
  covarianceType: 'diag',
  weights: [0.2, 0.5, 0.3],
  means: [[600, 35], [1500, 55], [2800, 80]],
  covariances: [[400, 4], [2500, 6], [6400, 9]],
}).sample(5000);

const { best } = await selectMixture(log, {
  nComponents: [1, 2, 3, 4, 5],
  covarianceType: ['diag', 'full'],
  standardize: true,
});
console.log(`${best.weights.length} ways of running`);

const scores = await best.scoreSamples(log);
const threshold = scores.sort()[Math.floor(scores.length / 1000)];

// The second has an ordinary speed and an ordinary temperature, but not together.
const readings = [[1520, 56], [610, 79]];
for (const [i, score] of (await best.scoreSamples(readings)).entries()) {
  const [speed, temperature] = readings[i];
  console.log(`${speed} rpm at ${temperature} °C: ${score < threshold ? 'anomaly' : 'normal'}`);
}
