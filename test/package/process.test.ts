import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { onEach } from '../support/backends.js';

/** Runs a script against the built package. A process that does not exit is killed, and rejects. */
async function output(type, script) {
  const args = [`--input-type=${type}`, '--eval', script];
  return (await promisify(execFile)(process.execPath, args, { timeout: 60_000 })).stdout.trim();
}

onEach(
  'a script',
  ({ name }) => {
    it('exits by itself', async () => {
      const script = `import { KMeans } from 'gpu-em';
        const model = await new KMeans({ nClusters: 1, backend: '${name}' }).fit([1, 3]);
        console.log(model.backend, model.centers[0][0]);`;
      expect(await output('module', script)).to.equal(`${name} 2`);
    });
  },
  ['reference', 'cpu', 'headlessgl', 'webgpu'],
);

describe('the built package', () => {
  it('has a cluster entry that shares its classes', async () => {
    const script = `const required = require('gpu-em/cluster');
      import('gpu-em/cluster').then((imported) => imported.connect({}).catch((error) => console.log(
        Object.keys(required).filter((name) => imported[name] === required[name]).join(' '),
        error instanceof require('gpu-em').InputError)));`;
    expect(await output('commonjs', script)).to.equal('connect serve true');
  });

  it('gives import and require the same exports, and no others', async () => {
    const script = `const required = require('gpu-em');
      import('gpu-em').then((imported) =>
        console.log(Object.keys(required).filter((name) => imported[name] === required[name]).join(' ')));`;
    expect(await output('commonjs', script)).to.equal(
      'BackendError BayesianGaussianMixture FuzzyCMeans GaussianMixture InputError KMeans MeanShift NotFittedError WordAligner adjustedRandScore alignmentErrorRate backends calinskiHarabaszScore daviesBouldinScore estimateBandwidth load normalizedMutualInfoScore palette selectClusters selectMixture silhouetteScore symmetrize tokenize upload',
    );
  });
});
