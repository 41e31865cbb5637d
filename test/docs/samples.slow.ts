import { execFile, spawn } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import jpeg from 'jpeg-js';
import { useChromium } from '../browser/browsers.js';
import { serve } from '../browser/serve.js';
import { LEGACY } from '../browser/visit.js';
import { useCluster } from '../support/cluster.js';
import { blobs } from '../support/data.js';
import { PAGES, samplesIn } from './pages.js';

const run = promisify(execFile);

const pagesWith = (language) =>
  [...PAGES]
    .map(([path, page]) => ({ path, samples: samplesIn(page, language) }))
    .filter(({ samples }) => samples.length > 0);

/** The files that the manual's commands take as given. */
function writeInputs(folder) {
  const { data } = blobs({ rows: 300, columns: 2, groups: 3 });
  for (const name of ['flowers', 'new', 'a', 'b', 'c']) {
    writeFileSync(`${folder}/${name}.csv`, ['length,mass', ...data].join('\n'));
  }
  const pixels = Buffer.alloc(4 * 32 * 32).map((_, at) => at * 7);
  writeFileSync(`${folder}/photo.jpg`, jpeg.encode({ data: pixels, width: 32, height: 32 }).data);
  const corpus = readFileSync('examples/data/udhr.en-fr.txt', 'utf8');
  writeFileSync(`${folder}/corpus.txt`, corpus);
  writeFileSync(`${folder}/text.en`, corpus.replace(/ \|{3} .*/g, ''));
  writeFileSync(`${folder}/text.fr`, corpus.replace(/.* \|{3} /g, ''));
  writeFileSync(`${folder}/documents.parquet`, readFileSync('test/fixtures/files/vectors.parquet'));
  writeFileSync(`${folder}/queries.npy`, readFileSync('test/fixtures/files/vectors.npy'));
}

describe("the manual's code", () => {
  const cluster = useCluster();
  const browser = useChromium();
  let project;

  beforeEach(() => {
    project = mkdtempSync(`${tmpdir()}/gpu-em-`);
    mkdirSync(`${project}/node_modules`);
    symlinkSync(resolve('.'), `${project}/node_modules/gpu-em`);
  });

  afterEach(() => rmSync(project, { recursive: true }));

  for (const { path, samples } of pagesWith('js')) {
    it(`runs in Node: ${path}`, async () => {
      const { url } = cluster.redis;
      const modules = samples.map((code, i) => {
        writeFileSync(`${project}/${i}.mjs`, code.replace(/redis:\/\/[^']*/g, url));
        return `${i}.mjs`;
      });
      const args = [resolve('test/docs/run-samples.js'), url, ...modules];
      const { stdout } = await run(process.execPath, args, { cwd: project });
      expect(stdout).to.not.match(/NaN|undefined/);
    });
  }

  for (const { path, samples } of pagesWith('sh')) {
    it(`runs in a shell: ${path}`, async () => {
      writeInputs(project);
      const options = { cwd: project, env: { ...process.env, GPU_EM_REDIS: cluster.redis.url } };
      const lines = [...samples.join('').matchAll(/^(?:npx )?gpu-em (.*)/gm)];
      expect(lines).to.not.have.length(0);
      const workers = [];
      try {
        for (const [, args] of lines) {
          const command = ['-c', `exec node "${resolve('dist/cli/gpu-em.js')}" ${args}`];
          if (args.startsWith('worker')) workers.push(spawn('sh', command, options));
          else await run('sh', command, options);
        }
      } finally {
        for (const worker of workers) worker.kill('SIGKILL');
      }
    });
  }

  for (const { path, samples } of pagesWith('html')) {
    samples.forEach((html, i) => {
      it(`runs in a browser: ${path}, page ${i + 1}`, async () => {
        const files = {
          '/': `<!doctype html>${html}`,
          '/gpu-em.min.js': readFileSync(LEGACY),
          '/photo.png': readFileSync('samples/coffee.png'),
        };
        const page = await browser.open('about:blank');
        const server = await serve(({ url }, response) => response.end(files[url]));
        try {
          const failed = page.waitForEvent('pageerror', { timeout: 0 }).then(String, String);
          const logged = page
            .waitForEvent('console', (message) => message.type() === 'log')
            .then((message) => message.text());
          await page.goto(server.url);
          const expected = html.includes('palette(')
            ? /^\[(#[\da-f]{6}, ){5}#[\da-f]{6}\]$/
            : /^\[.* (cpu|webg\w+)$/;
          expect(await Promise.race([failed, logged])).to.match(expected);
        } finally {
          await page.close();
          server.close();
        }
      });
    });
  }
});
