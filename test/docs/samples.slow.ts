import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { useChromium } from '../browser/browsers.js';
import { serve } from '../browser/serve.js';
import { LEGACY } from '../browser/visit.js';
import { useCluster } from '../support/cluster.js';
import { PAGES, samplesIn } from './pages.js';

const run = promisify(execFile);

const pagesWith = (language) =>
  [...PAGES]
    .map(([path, page]) => [path, samplesIn(page, language)])
    .filter(([, samples]) => samples.length > 0);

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

  for (const [path, samples] of pagesWith('js')) {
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

  for (const [path, samples] of pagesWith('html')) {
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
          expect(await Promise.race([failed, logged])).to.match(/^\[.* (cpu|webg\w+)$/);
        } finally {
          await page.close();
          server.close();
        }
      });
    });
  }
});
