import { expect } from 'chai';
import { kernelSource } from '../../../scripts/kernel-source.js';

const body = (statements) =>
  kernelSource(`export function f(this: T, a: number[][]): number { ${statements} }`).source;

describe('the kernel build', () => {
  it('keeps indices whole by inlining them', () => {
    const source = body(
      'const { n } = this.constants; const i = this.thread.x + 1; return a[i * n][i];',
    );
    expect(source).to.equal(
      'function (a) { return a[(this.thread.x + 1) * this.constants.n][(this.thread.x + 1)]; }',
    );
  });

  it('leaves floats and quotients in variables', () => {
    const source = body('const h = this.thread.x / 2; const v = a[0][0] + 1; return h * v;');
    expect(source).to.contain('const h = this.thread.x / 2; const v = a[0][0] + 1; return h * v;');
  });

  it('lets a later block reuse the name of an index for a float', () => {
    const source = body('{ const v = this.thread.x; } { const v = a[0][0]; return v; }');
    expect(source).to.contain('const v = a[0][0]; return v;');
  });
});
