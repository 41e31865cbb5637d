import { expect } from 'chai';
import { withoutUncalled } from '../../scripts/shader-text.js';
import { compilerFor, rehearse } from '../../scripts/trim-dependencies.js';

describe("the script tag's trimmed GPU.js", () => {
  const kernelOf = (body) => ({ name: 'k', lanes: 1, source: `function (a, b) { ${body} }` });

  it('compiles the kernels that it was cut for, and throws on others', async () => {
    const known = kernelOf('return a[this.thread.x] * b;');
    const trimmed = await compilerFor([known]);
    expect((await rehearse([known], trimmed)).join()).to.contain('user_b');

    const other = kernelOf('let s = 0; for (let i = 0; i < 3; i++) s += a[i]; return s * b;');
    const error = await rehearse([other], trimmed).catch((thrown) => thrown);
    expect(error).to.be.instanceOf(Error);
    expect(error.message).to.match(/lacks this part|is not a function/);
  });

  it('keeps the helpers that a shader reaches, however indirectly', () => {
    const helper = (name, result) => `float ${name}(float x) {\n  return ${result};\n}\n`;
    const template = helper('inner', 'x') + helper('outer', 'inner(x)') + helper('spare', 'x');
    const kept = withoutUncalled(template, [template + helper('kernel', 'outer(x)')]);
    expect(kept.match(/float \w+\(/g)).to.deep.equal(['float inner(', 'float outer(']);
  });
});
