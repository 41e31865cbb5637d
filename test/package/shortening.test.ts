import { expect } from 'chai';
import { compactWgsl } from '../../scripts/shader-text.js';
import { withoutMembers } from '../../scripts/unused-members.js';
import { fromText, toText } from '../../src/cpu/wasm/byte-text.js';

describe("the build's shortening", () => {
  it("drops WGSL's comments, and the spaces that part no tokens", () => {
    const code = 'let a: vec2<f32> = b - -c / *d; // Why.\n  return a;';
    expect(compactWgsl(code)).to.equal('let a:vec2<f32> =b- -c/ *d;return a;');
  });

  it("keeps a space where a placeholder's text could join a token", () => {
    for (const piece of [' ', ' - ', ' / ', ' else ']) expect(compactWgsl(piece)).to.equal(piece);
    expect(() => compactWgsl('// There are ')).to.throw(/placeholder/);
  });

  it('cuts members from passes alone', () => {
    const source = "f({ name: 'a', plain, async filled() {} }, { name: 'b', filled: 1 });";
    expect(withoutMembers(source, ['filled']).match(/filled\W/g)).to.deep.equal(['filled:']);
  });

  it('writes every byte as text that needs no escapes', () => {
    const bytes = new Uint8Array(512).map((_, i) => i);
    expect(toText(bytes)).not.to.match(/[^ -~]|["'`$\\]/);
    expect(fromText(toText(bytes))).to.deep.equal(bytes);
  });
});
