import { expOfNegative, expTable } from '../../../src/cpu/plain/exp.js';
import { expectClose } from '../../support/expect.js';

describe('expOfNegative', () => {
  it('agrees with Math.exp over its whole range', () => {
    const xs = Array.from({ length: 9973 }, (_, i) => (-88 * i) / 9972);
    expectClose(
      xs.map((x) => expOfNegative(x, expTable())),
      xs.map(Math.exp),
      1e-15,
      0,
    );
  });
});
