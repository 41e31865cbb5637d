import { expect } from 'chai';
import { checkOutcomes, smallCases } from '../browser/outcomes.js';

/** In the page: a fit that is large enough for workers, and what they were seen to do. */
async function fitOnWorkers() {
  Object.defineProperty(navigator, 'hardwareConcurrency', { value: 2 });
  const data = new Float32Array(2e6).map((_, i) => Math.sin(i));
  await new library.KMeans({ backend: 'cpu', maxIter: 4, tol: 0 }).fit({ data, columns: 10 });
  return seen;
}

/** Checks every back end, and the workers, in a page that has run app/page.js. */
export async function expectPageFits(page) {
  await page.addScriptTag({ path: 'test/browser/page/watch-workers.js' });
  const cases = smallCases('webgpu', 'webgl2', 'webgl', 'cpu');
  checkOutcomes(cases, await page.evaluate((all) => Promise.all(all.map(runCase)), cases));
  expect(await page.evaluate('navigator.gpu instanceof GPU')).to.equal(true);
  const seen = await page.evaluate(fitOnWorkers);
  expect(seen).to.include({ started: 2, form: 'wasm', errors: 0 });
  expect(seen.answers).to.be.above(0);
}
