import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { nativeFailure } from '../../src/gpu/native-failure.js';
import { WebGpuDriver } from '../../src/gpu/webgpu/driver.js';
import { onEach } from '../support/backends.js';

/** Runs a script against the built package, on a machine with no Vulkan driver and no display. */
function run(script) {
  const env = { ...process.env, VK_ICD_FILENAMES: '/no/such.json', DISPLAY: '' };
  return promisify(execFile)(process.execPath, ['--eval', script], { env, timeout: 60_000 });
}

const TWO_FITS = `(async () => {
  for (const _ of [0, 1]) {
    const model = new (require('gpu-em').GaussianMixture)({ pipeline: 'staged' });
    await model.fit([0, 1, 2], { onWarning() {} });
    console.log(model.backend, ...model.warnings.map(({ message }) => message));
  }
})();`;

describe('loading a native package', () => {
  it('gives the real cause of a failure, and warns of it once', async () => {
    const cause = "libstdc++.so.6: version `GLIBCXX_3.4.30' not found";
    const broken = `process.dlopen = () => { throw new Error(${JSON.stringify(cause)}); };`;
    const [first, second] = (await run(broken + TWO_FITS)).stdout.split('\n');
    expect(first).to.contain(`webgpu package does not load: ${cause}. The system's libstdc++`);
    expect(second).to.match(/^cpu/).and.not.contain('does not load');
  });

  it('tells a package that is absent from one that is broken', async () => {
    const why = (message) => nativeFailure('webgpu', new Error(message)).message;
    expect(why("Cannot find package 'webgpu' imported from x")).to.match(/is not installed/);
    expect(why("Cannot find module '/webgpu/dist/dawn.node'")).to.match(/does not load.*dawn.node/);
    expect(why('Requires ffi access, run again with the --allow-ffi flag')).to.match(/Start Deno/);
  });

  it('names a sandbox that forbids import()', async () => {
    const { stdout } = await run(`vm.runInThisContext("import('webgpu')").catch((error) =>
      console.log(error.message))`);
    expect(nativeFailure('webgpu', new Error(stdout)).message).to.match(/sandbox such as Jest's/);
  });

  it('prints nothing where there is no Vulkan driver', async () => {
    const { stdout, stderr } = await run(TWO_FITS);
    expect(stdout).to.match(/^cpu/).and.not.contain('does not load');
    expect(stderr).to.equal('');
  });

  it('never asks WebGPU for an empty write, which crashes wgpu', () => {
    const lengths = [];
    const queue = { writeBuffer: (_, __, values) => lengths.push(values.length) };
    for (const length of [0, 2])
      WebGpuDriver.prototype.write.call({ device: { queue } }, {}, new Float32Array(length), 0);
    expect(lengths).to.deep.equal([2]);
  });
});

onEach('a second thread', () => {
  it('is told that gl loads in one thread only', async () => {
    const inThread = `require('gpu-em').backends().then((all) =>
        console.log(all.find(({ name }) => name === 'headlessgl').reason))`;
    const { stdout } = await run(`require('gl');
        new worker_threads.Worker(${JSON.stringify(inThread)}, { eval: true });`);
    expect(stdout).to.match(/gl package does not load: .*one thread of a process only/);
  });
}, ['headlessgl']);
