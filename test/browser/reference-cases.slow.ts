import { CASES, withOptions } from '../support/cases.js';
import { checkAligner } from './aligner.js';
import { useChromium, useFirefox68 } from './browsers.js';
import { checkOutcome } from './outcomes.js';
import { visit } from './visit.js';

function passesCases(browser, title, backend, { before, cases = CASES } = {}) {
  const diagonal = cases.filter(({ options }) => options.covarianceType === 'diag');
  const references = [
    ...cases.map((reference) => withOptions(reference, { backend })),
    ...diagonal.map((reference) => withOptions(reference, { backend, pipeline: 'staged' })),
  ];
  describe(`on ${title}`, () => {
    // One page for all of them, since it compiles each kernel once.
    let outcomes;
    references.forEach((reference, i) => {
      it(`${reference.name} ${reference.options.pipeline ?? ''}`, async () => {
        outcomes ??= visit(browser, 'cases', references, { before });
        checkOutcome(reference, (await outcomes)[i]);
      });
    });

    it("aligns words as 'cpu' does", () => checkAligner(browser, backend, { before }));
  });
}

describe('the ES5 bundle in Chromium', () => {
  const browser = useChromium();
  for (const backend of ['webgpu', 'webgl2', 'webgl']) passesCases(browser, backend, backend);
  passesCases(browser, 'webgl without float textures', 'webgl', {
    before: ['no-float-textures'],
    // The largest take a software renderer minutes. They run this way on headless-gl too.
    cases: CASES.filter(({ name }) => !/china-(quality|bins)|wide64/.test(name)),
  });
});

describe('the ES5 bundle in Firefox 68', () => {
  passesCases(useFirefox68(), 'webgl', 'webgl');
});
