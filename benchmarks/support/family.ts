import { selectMixture } from 'gpu-em';
import { quiet } from '../../test/support/data.js';
import { dataOf } from './ours.js';
import { clocked } from './timing.js';

/** The job of Mclust's defaults, with our own defaults for the rest. It runs once, with no warm-up. */
export function searchFamily(job, backend) {
  const options = { covarianceType: 'all', nComponents: [1, 2, 3, 4, 5, 6, 7, 8, 9], backend };
  return clocked(
    async () => (await selectMixture(dataOf(job), { ...options, ...quiet })).results[0],
  );
}

export const winnerOf = ({ nComponents, covarianceType, bic }) =>
  `${nComponents} ${covarianceType}, BIC ${bic.toFixed(3)}`;
