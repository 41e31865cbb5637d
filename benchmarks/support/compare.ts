import { expectClose } from '../../test/support/expect.js';
import { record } from '../harness.js';

/** Contenders round differently, and many iterations of float32 let that grow. */
export function expectAgreement(result, expected) {
  if (result.centers && expected.centers) expectClose(result.centers, expected.centers, 1e-2);
  if (result.objective !== undefined) expectClose(result.objective, expected.objective, 1e-3);
}

/** Records every contender, and then checks each one that ran against the first. */
export function compare({ work }, results, fields = {}) {
  for (const { on, ms, note } of results) record({ work, on, ms, note, ...fields });
  const [first, ...others] = results.filter(({ ms }) => ms !== undefined);
  for (const other of others) {
    try {
      expectAgreement(other, first);
    } catch (error) {
      throw new Error(`${other.on} differs from ${first.on}: ${error.message}`, { cause: error });
    }
  }
}
