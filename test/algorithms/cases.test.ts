import { expect } from 'chai';
import * as library from '../../src/index.js';
import { FAST, GPUS, onEach } from '../support/backends.js';
import { CASES, checkCase, withOptions } from '../support/cases.js';
import { runCase } from '../support/run-case.js';

function passes(reference, options) {
  it(reference.name, async () => {
    const results = await runCase(library, withOptions(reference, options));
    expect(results.backend).to.equal(options.backend.name);
    checkCase(reference, results);
  });
}

onEach(
  'reference cases',
  (backend) => {
    // Many passes over these 5,000 rows take ml-matrix half a minute.
    const quick = ({ name }) => backend.name !== 'reference' || !/china-(quality|bins)/.test(name);
    for (const reference of CASES.filter(quick)) passes(reference, { backend });
  },
  ['reference', ...FAST, 'cpu in plain loops'],
);

onEach(
  'the staged pipeline',
  (backend) => {
    for (const reference of CASES.filter(({ options }) => options.covarianceType === 'diag')) {
      passes(reference, { backend, pipeline: 'staged' });
    }
  },
  GPUS,
);
