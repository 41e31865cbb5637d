import { expect } from 'chai';
import { useChromium, useFirefox68 } from './browsers.js';
import { visit } from './visit.js';

const models = ['KMeans', 'GaussianMixture', 'FuzzyCMeans', 'MeanShift'];

const watched = (browser, scenario, input, { headers } = {}) =>
  visit(browser, scenario, input, { before: ['watch-workers'], headers });

/** Registers the tests of bits, and returns a function that gives those of the page's own thread. */
function testBits(browser, counts, form) {
  let alone;
  before(async () => {
    alone = await watched(browser, 'fitsOnCores', { cores: 1, models });
    expect(alone.seen.started).to.equal(0);
  });

  for (const cores of counts) {
    it(`give the bits of the page's thread when there are ${cores}`, async () => {
      const outcome = await watched(browser, 'fitsOnCores', { cores, models });
      expect(outcome.isolated).to.equal(false);
      expect(Math.min(...outcome.answers)).to.be.above(0);
      expect(outcome.seen.started).to.be.at.least(cores);
      expect(outcome.seen).to.include({ form, errors: 0, kept: 0 });
      expect(outcome.bits).to.deep.equal(alone.bits);
    });
  }
  return () => alone.bits;
}

describe("the CPU's workers in Chromium", () => {
  const browser = useChromium();
  const bitsAlone = testBits(browser, [2, 5], 'wasm');

  it('keep their rows between iterations, end when idle, and start again', async () => {
    const rows = 400_000;
    const outcome = await watched(browser, 'lifeOfWorkers', { rows });
    const { startedForFewRows, steps, atEnd, fits } = outcome;
    const growth = (name) => steps.slice(1).map((step, i) => step[name] - steps[i][name]);
    expect(startedForFewRows).to.equal(0);
    expect(Math.min(...growth('answers'))).to.be.above(0);
    expect(growth('rowsSent')).to.deep.equal([0, 0, 0, rows, 0]);
    expect(growth('started')).to.deep.equal([0, 0, 0, 3, 0]);
    expect(atEnd.errors).to.equal(0);
    expect(fits[0]).to.equal(fits[1]);
  });

  it('stop at an abort, free its rows, and serve the next fit', async () => {
    const { error, afterAbort, seen } = await watched(browser, 'abortOnWorkers');
    expect(error).to.equal('AbortError');
    expect(afterAbort).to.include({ kept: 0, errors: 0 });
    expect(seen.answers).to.be.above(afterAbort.answers);
  });

  it("leave the work to the page's thread if one fails", async () => {
    const input = { cores: 3, models, answersBeforeFailure: 10 };
    const { bits, seen } = await watched(browser, 'fitsOnCores', input);
    expect(seen).to.include({ started: 3, ended: 3, errors: 0 });
    expect(bits).to.deep.equal(bitsAlone());
  });

  const underPolicy = (policy) => ({
    headers: { 'content-security-policy': `default-src 'self' 'wasm-unsafe-eval'; ${policy}` },
  });

  for (const policy of ["worker-src 'none'", "require-trusted-types-for 'script'"]) {
    it(`are asked for once, and done without, under ${policy}`, async () => {
      const input = { cores: 3, models };
      const { bits, seen } = await watched(browser, 'fitsOnCores', input, underPolicy(policy));
      expect(seen).to.include({ answers: 0, errors: 0, violations: 1 });
      expect(bits).to.deep.equal(bitsAlone());
    });
  }

  it('run their plain loops under a policy that allows them, but no WebAssembly', async () => {
    const input = { cores: 2, models: [] };
    const headers = { 'content-security-policy': "default-src 'self'; worker-src blob:" };
    const { seen } = await watched(browser, 'fitsOnCores', input, { headers });
    expect(seen.answers).to.be.above(0);
    expect(seen).to.include({ form: 'plain', errors: 0, violations: 0 });
  });

  it('leave a page that forbids them free to paint and abort', async () => {
    const headers = { 'content-security-policy': "default-src 'self'" };
    const input = { backend: 'cpu', rows: 500_000 };
    const outcome = await visit(browser, 'abortedFit', input, { headers });
    expect(outcome).to.deep.equal({ error: 'AbortError', frames: 10 });
  });
});

describe("the CPU's workers in Firefox 68", () => {
  testBits(useFirefox68(), [3], 'plain');
});
