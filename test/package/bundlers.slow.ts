import { copyFileSync, readdirSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { build, createLogger } from 'vite';
import webpack from 'webpack';
import { useChromium } from '../browser/browsers.js';
import { checkOutcomes, smallCases } from '../browser/outcomes.js';
import { serveFolder } from '../browser/serve.js';
import { useProject } from './project.js';

/** Each bundles src/index.js into dist/ with its defaults, and resolves to its complaints. */
const BUNDLERS = {
  async Vite(project) {
    const complaints = [];
    const customLogger = { ...createLogger('silent'), warn: (text) => complaints.push(text) };
    project.write('index.html', '<script type="module" src="/src/index.js"></script>');
    await build({ root: project.folder, logLevel: 'warn', customLogger });
    return complaints;
  },
  async webpack(project) {
    const output = { path: project.path('dist'), clean: true };
    const stats = await promisify(webpack)({ context: project.folder, mode: 'production', output });
    project.write('dist/index.html', '<script src="main.js"></script>');
    const { errors, warnings } = stats.toJson('errors-warnings');
    // Its advice on sizes is about GPU.js's compiler, which loads only when a GPU is opened.
    return [...errors, ...warnings].filter(
      ({ message }) => !/size limit|performance/.test(message),
    );
  },
};

/** Text that only one algorithm holds: an option, and a kernel. */
const MARKS = {
  GaussianMixture: ['precisionsInit', 'computeBasis'],
  FuzzyCMeans: ['mahalanobis', 'membershipMatrix'],
  MeanShift: ['binSeeding', 'shiftPoints'],
};

describe('an app', () => {
  const project = useProject();
  const browser = useChromium();
  before(async () => {
    await project.install(project.path((await project.pack()).filename));
    await project.run('mkdir', ['src']);
    copyFileSync('test/support/run-case.js', project.path('src/run-case.js'));
  });

  const scripts = () =>
    readdirSync(project.path('dist'), { recursive: true })
      .filter((name) => name.endsWith('.js'))
      .map((name) => readFileSync(project.path('dist', name), 'utf8'));

  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    it(`built by ${name} gives right results, and leaves window.GPU alone`, async () => {
      project.write(
        'src/index.js',
        `import * as library from 'gpu-em';
        import { runCase } from './run-case.js';
        window.runCase = (reference) => runCase(library, reference);`,
      );
      expect(await bundle(project)).to.deep.equal([]);
      const code = scripts().join('');
      expect(code).not.to.match(/worker_threads|["']node:|browser.external|webgl\.node/);
      for (const mark of Object.values(MARKS).flat())
        expect(code.includes(mark), mark).to.equal(true);

      const server = await serveFolder(project.path('dist'));
      try {
        const page = await browser.open(server.url);
        const cases = smallCases('webgpu', 'webgl2', 'webgl', 'cpu');
        checkOutcomes(cases, await page.evaluate((all) => Promise.all(all.map(runCase)), cases));
        expect(await page.evaluate('navigator.gpu instanceof GPU')).to.equal(true);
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
