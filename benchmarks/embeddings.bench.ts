// Whole fits as the first call in a process, from the rows to their labels, and then as a second call.
import { expect } from 'chai';
import { GPUS, record } from './harness.js';
import { faiss, scikitLearn } from './peers/processes.js';
import { firstCall } from './support/first-call.js';
import { blobs, jobOf } from './support/jobs.js';
import { FULL, SMOKE, scaled } from './support/settings.js';

/** Algorithm, rows, columns, clusters, and iterations where they are not the default. */
const ON_A_GPU = [
  ['wholeKMeans', 100_000, 768, 1024],
  ['wholeKMeans', 100_000, 384, 256],
  ['wholeKMeans', 1_000_000, 32, 32],
  ['wholeFit', 200_000, 32, 32],
  ['wholeCosine', 1_000_000, 768, 16_384, 10],
];
const ON_THE_CPU = ['wholeKMeans', 100_000, 384, 256, 10];

/** A minute for the fit, and some seconds to start and to read the rows. */
const PEER_MILLISECONDS = 70_000;

const describeFit = ({ objective, nIter }) =>
  `objective ${objective.toPrecision(6)} after ${nIter} iterations`;

function timeFits([algorithm, rows, columns, clusters, iterations], backend, peers) {
  const fewer = SMOKE ? 64 : FULL ? 1 : 4;
  const shape = [scaled(rows), columns, Math.max(clusters / fewer, 2)];
  const ours = firstCall({ algorithm, shape, iterations, backend, repeatFor: 1 });
  const { work, ms, megabytes, laterMs } = ours;
  record({ work, on: backend, ms, megabytes, note: `${ours.note}; ${describeFit(ours)}` });
  record({ work, on: `${backend}, again`, ms: laterMs });
  const job = peers.length > 0 && jobOf(algorithm, blobs(...shape), iterations);
  for (const peer of peers) {
    const [theirs] = peer([job], PEER_MILLISECONDS)(job);
    const note = theirs.ms ? `${theirs.note}; ${describeFit(theirs)}` : theirs.note;
    record({ work, on: theirs.on, ms: theirs.ms, note });
    // Each draws its own start.
    if (theirs.ms) expect(ours.objective / theirs.objective).to.be.within(0.9, 1.1);
  }
}

describe('whole fits of embeddings', () => {
  for (const work of GPUS.length > 0 ? ON_A_GPU : []) {
    // scikit-learn has no cosine k-means.
    const peers = work[0] === 'wholeCosine' ? [] : [scikitLearn];
    it(work.join(' '), () => timeFits(work, SMOKE ? GPUS[0].name : 'auto', peers));
  }

  it('without a GPU', () => timeFits(ON_THE_CPU, 'cpu', [scikitLearn, faiss]));
});
