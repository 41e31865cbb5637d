// Finds a palette of three colours. In a browser, pass a canvas's ImageData instead.
import { KMeans } from 'gpu-em';

const pixels = Uint8Array.of(
  250, 10, 20,   240, 20, 10, // two reds
  10, 200, 90,   20, 210, 80, // two greens
  0, 0, 250,     10, 10, 240, // two blues
);
const kMeans = await new KMeans({ nClusters: 3 }).fit({ data: pixels, columns: 3 });
console.log('palette', kMeans.centers);
console.log('labels', kMeans.labels);
