// A whole default fit, as the first call in a new process. Prints its time and peak memory as JSON.
import { GaussianMixture } from 'gpu-em';
import { flatBlobs } from '../test/support/data.js';

const { data } = flatBlobs({ rows: Number(process.argv[2]), columns: 32, groups: 32 });
const started = performance.now();
const model = new GaussianMixture({ nComponents: 32, covarianceType: 'diag', maxIter: 10, tol: 0 });
await model.fit(data);
const milliseconds = performance.now() - started;
const megabytes = {
  input: data.data.byteLength / 1e6,
  peak: (1024 * process.resourceUsage().maxRSS) / 1e6,
};
console.log(JSON.stringify({ model, milliseconds, megabytes }));
