import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { parse } from 'acorn';
import { expect } from 'chai';
import { expectClose } from '../support/expect.js';
import { checkAligner } from './aligner.js';
import { useChromium } from './browsers.js';
import { checkOutcomes, smallCases } from './outcomes.js';
import { LEGACY, visit } from './visit.js';

describe('the script tag', () => {
  const browser = useChromium();

  it('is ASCII and ES5, and under 250 KB gzipped', () => {
    const code = readFileSync(LEGACY);
    expect(code.every((byte) => byte < 128)).to.equal(true);
    expect(() => parse(code.toString(), { ecmaVersion: 5 })).not.to.throw();
    expect(gzipSync(code).length).to.be.below(250_000);
  });

  it('defines gpuEm, and touches no other global', async () => {
    const cases = smallCases('webgpu', 'webgl2', 'webgl', 'cpu');
    const before = ['watch-globals'];
    const { outcomes, changed } = await visit(browser, 'changedGlobals', cases, { before });
    checkOutcomes(cases, outcomes);
    expect(changed).to.deep.equal(['window.gpuEm']);
  });

  it('runs the tuned shaders, whose text it shortens', async () => {
    const cases = smallCases('webgpu');
    const before = ['watch-shaders'];
    const { outcomes, shaders } = await visit(browser, 'tunedShaders', cases, { before });
    checkOutcomes(cases, outcomes);
    expect(shaders).to.include.members(['product', 'sums', 'move centers', 'update gaussians']);
  });

  it('throws errors of its own classes', async () => {
    const error = await visit(browser, 'refusal');
    expect(error).to.include({ name: 'InputError', isInstance: true });
    expect(error.message).to.match(/row 1/i);
  });

  for (const [title, before] of [
    ["needs no built-in later than ES2015's", ['only-es2015']],
    ["takes ES2015's built-ins from core-js", ['only-es2015', 'only-es5', 'core-js']],
  ]) {
    it(title, async () => {
      const cases = smallCases('webgl', 'cpu', 'reference');
      checkOutcomes(cases, await visit(browser, 'cases', cases, { before }));
      await checkAligner(browser, 'webgl', { before });
      const picture = { pixels: 50_000, nColors: 4 };
      const { colors, used } = await visit(browser, 'paletteOfNoise', picture, { before });
      expect([new Set(colors.map(({ hex }) => hex)).size, used]).to.deep.equal([4, 4]);
    });
  }

  it('runs on either WebGL without float textures', async () => {
    const cases = smallCases('webgl2', 'webgl');
    checkOutcomes(cases, await visit(browser, 'cases', cases, { before: ['no-float-textures'] }));
  });

  it("closes a corpus's generator when it refuses a pair", async () => {
    let isClosed = false;
    function* pairs() {
      try {
        yield 'no pair';
      } finally {
        isClosed = true;
      }
    }
    const { WordAligner } = createRequire(import.meta.url)(resolve(LEGACY));
    const error = await new WordAligner({ backend: 'cpu' }).fit(pairs()).catch((thrown) => thrown);
    expect([error.name, isClosed]).to.deep.equal(['InputError', true]);
  });

  it('runs in a Web Worker', async () => {
    const input = smallCases('webgpu', 'webgl2', 'webgl', 'cpu');
    checkOutcomes(input, await visit(browser, 'inWorker', { scenario: 'cases', input }));
  });

  it('runs under a Content Security Policy without unsafe-eval', async () => {
    const cases = smallCases('webgpu', 'webgl2', 'webgl', 'cpu');
    const headers = { 'content-security-policy': "default-src 'self'" };
    const { outcomes, evaluates } = await visit(browser, 'underPolicy', cases, { headers });
    expect(evaluates).to.equal(false);
    checkOutcomes(cases, outcomes);
  });

  for (const backend of ['cpu', 'webgl', 'webgpu']) {
    it(`lets the page paint, and a timer abort, during a fit on ${backend}`, async () => {
      const outcome = await visit(browser, 'abortedFit', { backend, rows: 20_000 });
      expect(outcome).to.deep.equal({ error: 'AbortError', frames: 10 });
    });
  }

  describe("'auto'", () => {
    const hidden = ['no-webgpu', 'no-webgl2', 'no-webgl'];
    // The staged pipeline takes a software renderer too, so the order shows without a GPU.
    const job = { rows: 100, options: { pipeline: 'staged' } };
    ['webgpu', 'webgl2', 'webgl', 'cpu'].forEach((backend, i) => {
      it(`takes ${backend} when nothing faster is there`, async () => {
        const outcome = await visit(browser, 'choice', job, { before: hidden.slice(0, i) });
        expect(outcome).to.deep.equal({ backend, warnings: backend === 'cpu' ? ['fallback'] : [] });
      });

      if (backend === 'cpu') return;
      it(`goes on when ${backend} is lost, where a fit that names it fails`, async () => {
        const before = ['watch-devices', ...hidden.slice(0, i)];
        const { named, automatic, next } = await visit(browser, 'lostDevice', backend, { before });
        expect(named).to.match(/^BackendError: .* was lost/);
        expect(automatic.on).to.not.equal(backend);
        expect([automatic.warned[0], next.on]).to.deep.equal(['fallback', backend]);
        expectClose(automatic.means, next.means, 1e-4);
      });
    });
  });
});
