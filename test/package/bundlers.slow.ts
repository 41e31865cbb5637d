import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { useChromium } from '../browser/browsers.js';
import { serveFolder } from '../browser/serve.js';
import { expectPageFits } from './page.js';
import { useProject } from './project.js';

const WEBPACK = `require(${JSON.stringify(resolve('node_modules/webpack'))})(
  { mode: 'production', output: { clean: true } },
  (error, stats) => console.log(JSON.stringify(stats.toJson('errors-warnings'))));`;

/** Each bundles src/index.js into dist/ with its defaults, and resolves to its complaints. */
const BUNDLERS = {
  async Vite(project) {
    project.write('index.html', '<script type="module" src="/src/index.js"></script>');
    const vite = resolve('node_modules/.bin/vite');
    const output = await project.run('sh', ['-c', '"$0" build --logLevel warn 2>&1', vite]);
    return output ? [output] : [];
  },
  async webpack(project) {
    const { errors, warnings } = JSON.parse(await project.node('--eval', WEBPACK));
    project.write('dist/index.html', '<meta charset="utf-8"><script src="main.js"></script>');
    // It advises on any file past 244 KiB before gzip: GPU.js's compiler, or all our exports at once.
    return [...errors, ...warnings].filter(
      ({ message }) => !/size limit|runtimeChunk/.test(message),
    );
  },
  async esbuild(project) {
    rmSync(project.path('dist'), { recursive: true, force: true });
    const flags = '--bundle --minify --splitting --format=esm --outdir=dist --log-level=warning';
    const esbuild = resolve('node_modules/.bin/esbuild');
    const output = await project.run('sh', ['-c', `"$0" src/index.js ${flags} 2>&1`, esbuild]);
    project.write('dist/index.html', '<script type="module" src="index.js"></script>');
    return output ? [output] : [];
  },
};

/** Text that only one algorithm holds: an option, and a kernel. */
const MARKS = {
  GaussianMixture: ['precisionsInit', 'computeBasis'],
  selectMixture: ['nCandidates'],
  FuzzyCMeans: ['mahalanobis', 'membershipMatrix'],
  WordAligner: ['optimizeTension'],
  MeanShift: ['binSeeding', 'shiftPoints'],
};

describe('an app', () => {
  const project = useProject();
  const browser = useChromium();
  before(async () => {
    await project.npm('install', (await project.pack()).filename);
    project.addApp();
  });

  const scripts = () =>
    readdirSync(project.path('dist'), { recursive: true })
      .filter((name) => name.endsWith('.js'))
      .map((name) => readFileSync(project.path('dist', name), 'utf8'));

  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    it(`built by ${name} gives right results, starts workers, and leaves window.GPU alone`, async () => {
      project.write('src/index.js', "import './page.js';");
      expect(await bundle(project)).to.deep.equal([]);
      const code = scripts().join('');
      expect(code).not.to.match(/worker_threads|["']node:|browser.external|webgl\.node/);
      for (const mark of Object.values(MARKS).flat())
        expect(code.includes(mark), mark).to.equal(true);

      const server = await serveFolder(project.path('dist'));
      try {
        await expectPageFits(await browser.open(server.url));
      } finally {
        server.close();
      }
    });

    it(`built by ${name} holds no algorithm that it does not import`, async () => {
      project.write('src/index.js', "import { KMeans } from 'gpu-em'; window.KMeans = KMeans;");
      expect(await bundle(project)).to.deep.equal([]);
      const code = scripts().join('');
      const kept = Object.values(MARKS)
        .flat()
        .filter((mark) => code.includes(mark));
      expect(kept).to.deep.equal([]);
      const main = scripts().find((script) => script.includes('centersInit'));
      expect(gzipSync(main).length, 'what loads before a GPU is opened').to.be.below(50_000);
    });
  }
});
