import { copyFileSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { useChromium } from '../browser/browsers.js';
import { onEach } from '../support/backends.js';
import { expectClose, expectRejection } from '../support/expect.js';
import { jpegOf } from '../support/pictures.js';
import { testNext } from './next.js';
import { useProject } from './project.js';
import { testRuntimes, testServers } from './servers.js';

const IMPORTS = {
  'import.mjs': "import { backends, GaussianMixture } from 'gpu-em';",
  'require.cjs': "const { backends, GaussianMixture } = require('gpu-em');",
  'legacy-import.mjs': "import { backends, GaussianMixture } from 'gpu-em/legacy';",
  'legacy-require.cjs': "const { backends, GaussianMixture } = require('gpu-em/legacy');",
};

const FIT = `new GaussianMixture({ nComponents: 2, backend: process.argv[2] })
  .fit([0, 1, 2, 20, 21, 22])
  .then(async ({ backend, means }) =>
    console.log(JSON.stringify({ backend, means, listed: await backends() })));`;

const TYPED = `import { GaussianMixture } from 'gpu-em';
  import { KMeans } from 'gpu-em/legacy';
  import { connect } from 'gpu-em/cluster';
  export const remote = async () => new GaussianMixture().fit(await connect({ redis: '', shards: [] }));
  export async function use(): Promise<[number[][], Int32Array, number]> {
    const model = await new GaussianMixture({ nComponents: 2 }).fit([[1], [2]]);
    // @ts-expect-error
    new GaussianMixture({ covarianceType: 'round' });
    // @ts-expect-error
    new KMeans({ nClusters: 'two' });
    return [model.means, await model.predict([[1]]), (await model.predictProba([[1]])).get(0, 0)];
  }`;

const SOURCES = {
  'npm pack': async (project) => project.path((await project.pack()).filename),
  'a git URL': () => `git+${pathToFileURL(resolve('.')).href}`,
};

for (const [title, source] of Object.entries(SOURCES)) {
  describe(`the package, installed from ${title}`, () => {
    const project = useProject();
    const browser = useChromium();
    // Both sources give the same files, so they share out the slowest checks.
    const isTarball = title === 'npm pack';
    before(async () => {
      await project.npm('install', await source(project));
      project.addApp();
    });

    async function fit(file, backend) {
      project.write(file, `${IMPORTS[file]}\n${FIT}`);
      const result = JSON.parse(await project.node(file, backend));
      expectClose(
        result.means.flat().sort((a, b) => a - b),
        [1, 21],
        1e-5,
      );
      return result;
    }

    onEach('with nothing else installed, though gl failed to build,', () => {
      it('fits, and still does after npm ci and another npm install', async () => {
        expect(['gpu.js', 'webgpu', 'gl'].filter(project.has)).to.deep.equal(['webgpu']);
        expect((await fit('import.mjs', 'webgpu')).backend).to.equal('webgpu');
        // From git, each of these would build the package again.
        if (!isTarball) return;
        await project.npm('ci');
        await project.npm('install');
        expect((await fit('require.cjs', 'webgpu')).backend).to.equal('webgpu');
      });
    }, ['webgpu']);

    describe('with the native packages', () => {
      before(() => project.link('gl', 'node_modules'));
      testServers(project, { natives: true });
      if (isTarball) testRuntimes(project, { natives: true });
      if (isTarball) testNext(project, browser, { natives: true });
    });

    describe('without the native packages', () => {
      before(() => {
        for (const name of ['gl', 'webgpu']) project.remove(`node_modules/${name}`);
      });
      if (isTarball) {
        testServers(project, { natives: false });
        testRuntimes(project, { natives: false });
      } else testNext(project, browser, { natives: false });

      for (const file of Object.keys(IMPORTS)) {
        it(`fits from ${file}`, async () => {
          const { backend, listed } = await fit(file, 'auto');
          expect(backend).to.equal('cpu');
          const available = listed.filter((entry) => entry.available).map(({ name }) => name);
          expect(available).to.deep.equal(['cpu', 'reference']);
        });
      }

      it('has a command that reads tables and pictures, and plots', async () => {
        const gpuEm = (...args) => project.run(project.path('node_modules/.bin/gpu-em'), args);
        project.write('data.csv', 'x;y\n0,5;1\n1,5;1\n20,5;2\n21,5;2\n');
        const saved = await gpuEm('kmeans', 'data.csv', '-k', '2', '--plot', 'plot.svg', '--json');
        expect(JSON.parse(saved).model.parameters.centers.flat()).to.have.members([1, 1, 21, 2]);
        expect(readFileSync(project.path('plot.svg'), 'utf8')).to.contain('k-means, 2 clusters');
        for (const name of ['vectors.npy', 'vectors.parquet', 'vectors.arrow']) {
          copyFileSync(`test/fixtures/files/${name}`, project.path(name));
          expect(JSON.parse(await gpuEm('kmeans', name, '-k', '2', '--json'))).to.have.property(
            'model',
          );
        }
        project.write('picture.jpg', jpegOf([50, 50, 50], [50, 50, 50]));
        expect(await gpuEm('gmm', 'picture.jpg', '--out', 'out.png')).to.contain('#323232');
        expect(await gpuEm('devices')).to.match(/webgpu +missing .*npm install webgpu/);
        const worker = gpuEm('worker', '--redis', 'redis://127.0.0.1:0', 'data.csv');
        await expectRejection(worker, 'Error', /npm install bullmq ioredis/);
      });

      it('says what a cluster needs', async () => {
        const script = `require('gpu-em/cluster').connect({ redis: { host: '127.0.0.1', port: 0 }, shards: ['a'] })
        .catch(({ message }) => console.log(message));`;
        expect(project.has('bullmq')).to.equal(false);
        project.write('cluster.cjs', script);
        expect(await project.node('cluster.cjs')).to.contain('npm install bullmq ioredis');
      });

      it('reaches Redis from an ES module that esbuild has bundled', async () => {
        const script = `import { connect } from 'gpu-em/cluster';
          connect({ redis: { host: '127.0.0.1', port: 0 }, shards: ['a'] })
            .catch(({ message }) => console.log(message));`;
        project.write('driver.mjs', script);
        const run = async () => {
          const flags = '--bundle --platform=node --format=esm --outfile=bundle.mjs'.split(' ');
          await project.tool('esbuild', 'driver.mjs', ...flags);
          return project.node('bundle.mjs');
        };
        expect(await run()).to.contain('npm install bullmq ioredis');
        for (const name of ['bullmq', 'ioredis']) project.link(name, 'node_modules');
        expect(await run()).to.contain('127.0.0.1:0');
      });

      for (const [module, ...files] of [
        ['nodenext', 'typed.mts', 'typed.cts'],
        ['preserve', 'typed.ts'],
      ]) {
        it(`has correct types under module ${module}`, async () => {
          for (const file of files) project.write(file, TYPED);
          const flags = ['--strict', '--noEmit', '--skipLibCheck', 'false', '--module', module];
          expect(await project.tool('tsc', ...flags, ...files)).to.equal('');
        });
      }
    });
  });
}
