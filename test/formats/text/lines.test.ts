import { expect } from 'chai';
import { wholeLines } from '../../../src/formats/text/lines.js';

describe('the lines of a text', () => {
  for (const [text, options, expected] of [
    ['a\r\nb\r\r\nc\r\rd', {}, 'a\nb\nc\n\nd\n'],
    ['a\rb\r', {}, 'a\nb\n'],
    ['a\rb\r\r\nc\r', { keepsReturns: true }, 'a\rb\nc\n'],
    ['a\nb\nc\n', { skip: 2 }, '\n\nc\n'],
  ]) {
    it(`of ${JSON.stringify(text)} are the same wherever it is cut`, async () => {
      for (let cut = 0; cut <= text.length; cut++) {
        const pieces = [text.slice(0, cut), text.slice(cut)];
        let all = '';
        for await (const block of wholeLines('t', pieces, { longestLine: 99, ...options })) {
          expect(block).to.match(/\n$/);
          all += block;
        }
        expect(all).to.equal(expected);
      }
    });
  }
});
