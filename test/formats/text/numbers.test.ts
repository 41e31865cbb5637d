import { expect } from 'chai';
import fc from 'fast-check';
import { readShort } from '../../../src/formats/text/numbers.js';

describe('a short decimal', () => {
  it('has the very bits that Number gives, with either mark', () => {
    const decimals = fc.noBias(fc.stringMatching(/^-?\d{1,7}(\.\d{0,8})?$|^-?\.\d{1,15}$/));
    const check = (text) => {
      expect(readShort(text, '.')).to.equal(Number(text));
      expect(readShort(text.replace('.', ','), ',')).to.equal(Number(text));
    };
    fc.assert(fc.property(decimals, check), { seed: 1, numRuns: 2000 });
  });

  it('is nothing else', () => {
    for (const text of ['', '-', '.', '-.', '1.2.3', '1,5', '1-', '1e3', '9007199254740993']) {
      expect(readShort(text, '.'), text).to.deep.equal(NaN);
    }
    expect(readShort('1.500')).to.deep.equal(NaN);
  });
});
