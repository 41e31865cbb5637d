import { existsSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { onEach } from '../support/backends.js';
import { expectClose, expectRejection } from '../support/expect.js';
import { jpegOf } from '../support/pictures.js';
import { useProject } from './project.js';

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
    before(async () => {
      await project.install(await source(project));
      // npm brings this optional peer in unasked, because GPU.js names an older version of it.
      rmSync(project.path('node_modules/webgpu'), { recursive: true, force: true });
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

    for (const file of Object.keys(IMPORTS)) {
      it(`fits without the native packages, from ${file}`, async () => {
        expect(existsSync(project.path('node_modules/gl'))).to.equal(false);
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
      project.write('picture.jpg', jpegOf([50, 50, 50], [50, 50, 50]));
      expect(await gpuEm('gmm', 'picture.jpg', '--out', 'out.png')).to.contain('#323232');
      expect(await gpuEm('devices')).to.match(/webgpu +missing .*npm install webgpu/);
      const worker = gpuEm('worker', '--redis', 'redis://127.0.0.1:0', 'data.csv');
      await expectRejection(worker, 'Error', /npm install bullmq ioredis/);
    });

    it('says what a cluster needs', async () => {
      const script = `require('gpu-em/cluster').connect({ redis: { host: '127.0.0.1', port: 0 }, shards: ['a'] })
        .catch(({ message }) => console.log(message));`;
      expect(existsSync(project.path('node_modules/bullmq'))).to.equal(false);
      project.write('cluster.cjs', script);
      expect(await project.node('cluster.cjs')).to.contain('npm install bullmq ioredis');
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

    onEach(
      'with the native packages',
      ({ name }) => {
        before(() => {
          const native = `node_modules/${name === 'webgpu' ? 'webgpu' : 'gl'}`;
          rmSync(project.path(native), { recursive: true, force: true });
          symlinkSync(resolve(native), project.path(native));
        });
        for (const file of ['import.mjs', 'require.cjs']) {
          it(`fits from ${file}`, async () => {
            expect((await fit(file, name)).backend).to.equal(name);
          });
        }
      },
      ['headlessgl', 'webgpu'],
    );
  });
}
