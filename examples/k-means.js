// Places two depots among some addresses. The haversine metric measures along the globe.
import { KMeans } from 'gpu-em';

const addresses = [
  [48.86, 2.35], [48.8, 2.13], [48.94, 2.36], // around Paris
  [45.76, 4.84], [45.77, 4.88], [45.7, 4.88], // around Lyon
];
const kMeans = await new KMeans({ nClusters: 2, metric: 'haversine' }).fit(addresses);
console.log('depots', kMeans.centers);
console.log('labels', kMeans.labels);
