// Deno's WebGPU is wgpu, as Firefox's is. Its compiler of WGSL is not Dawn's, and refuses other things.
import { execFile } from 'node:child_process';
import { expect } from 'chai';
import { HOSTS } from '../../scripts/hosts.js';
import { onEach } from '../support/backends.js';

const DENO = ['run', '--allow-all', '--no-lock', '--unstable-sloppy-imports'];
const MOCHA = ['node_modules/mocha/bin/mocha.js', '--timeout', '600000', '--reporter', 'json'];

/** Runs those of a file's tests whose titles match, all of which must pass. */
function passesInDeno(title, file, grep) {
  it(title, async () => {
    const env = { ...process.env, CI: 'true', DENO_NO_UPDATE_CHECK: '1' };
    const args = [...DENO, ...MOCHA, '--grep', grep, file];
    const { stdout, stderr } = await new Promise((resolve) => {
      execFile(`${HOSTS}/.bin/deno`, args, { env }, (_, ...output) =>
        resolve({ stdout: output[0], stderr: output[1] }),
      );
    });
    expect(stdout, stderr).to.match(/^{/);
    const { failures, stats } = JSON.parse(stdout);
    expect(failures.map(({ fullTitle, err }) => `${fullTitle}: ${err.message}`)).to.deep.equal([]);
    expect(stats.passes).to.be.above(0);
  });
}

onEach('Deno', () => {
  passesInDeno('fits the reference cases', 'test/algorithms/cases.test.ts', 'on webgpu');
  passesInDeno('runs each tuned shader', 'test/kernels/wgsl/forms.slow.ts', 'on webgpu');
  passesInDeno('runs each portable kernel', 'test/passes.test.ts', 'with portable kernels');
}, ['webgpu']);

onEach(
  'tuned shaders at odd shapes, in Deno,',
  () => passesInDeno("run in real GPUs' forms", 'test/kernels/wgsl/shapes.slow.ts', 'webgpu with'),
  ['webgpu'],
);
