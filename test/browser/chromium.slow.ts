import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';
import { CASES, checkCase, withOptions } from '../support/cases.js';

describe('Chromium', () => {
  it('fits a mixture on webgl, from a minified bundle', async () => {
    const bundle = {
      entryPoints: ['dist/browser.js'],
      bundle: true,
      minify: true,
      globalName: 'gpuEm',
      write: false,
    };
    const executablePath = execFileSync('which', ['chromium'], { encoding: 'utf8' }).trim();
    const browser = await chromium.launch({
      executablePath,
      args: ['--enable-unsafe-swiftshader'],
    });
    try {
      const page = await browser.newPage();
      await page.addScriptTag({ content: buildSync(bundle).outputFiles[0].text });
      const runner = readFileSync('test/support/run-case.js', 'utf8').replace('export ', '');
      await page.addScriptTag({ content: runner });
      const iris = withOptions(
        CASES.find(({ name }) => name.includes('iris-full')),
        { backend: 'webgl' },
      );
      const results = await page.evaluate(`runCase(gpuEm, ${JSON.stringify(iris)})`);
      expect(results.backend).to.equal('webgl');
      checkCase(iris, results);
    } finally {
      await browser.close();
    }
  });
});
