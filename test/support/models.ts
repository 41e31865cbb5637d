import { FuzzyCMeans, GaussianMixture, KMeans, MeanShift } from '../../src/index.js';

/** Each model, with options that fit `centers.length` groups, and with those for a fixed start. */
export const MODELS = [
  {
    Model: GaussianMixture,
    sized: (centers) => ({ nComponents: centers.length }),
    started: (centers) => ({ nComponents: centers.length, meansInit: centers }),
    points: 'means',
    rises: true,
  },
  {
    Model: KMeans,
    sized: (centers) => ({ nClusters: centers.length }),
    started: (centers) => ({ nClusters: centers.length, centersInit: centers }),
    points: 'centers',
  },
  {
    Model: FuzzyCMeans,
    sized: (centers) => ({ nClusters: centers.length }),
    started: (centers) => ({ nClusters: centers.length, centersInit: centers }),
    points: 'centers',
  },
  {
    Model: MeanShift,
    sized: () => ({ bandwidth: 1.5, tol: 0.01 }),
    started: (centers) => ({ bandwidth: 1.5, seeds: centers }),
    points: 'centers',
  },
];
