import { expect } from 'chai';
import { CASES, checkCase, withOptions } from '../support/cases.js';

/** One small case of each algorithm, on each of those back ends. */
export function smallCases(...backends) {
  const small = CASES.filter(({ name }) => /iris-(full|on-point|flat)|KMeans-utm/.test(name));
  return backends.flatMap((backend) => small.map((each) => withOptions(each, { backend })));
}

/** Checks what a page made of a case, and that it ran where it was told to. */
export function checkOutcome(reference, outcome) {
  expect(outcome.error, reference.name).to.equal(undefined);
  expect(outcome.backend).to.equal(reference.options.backend);
  checkCase(reference, outcome);
}

export function checkOutcomes(references, outcomes) {
  references.forEach((reference, i) => checkOutcome(reference, outcomes[i]));
}
