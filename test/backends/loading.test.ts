import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { expect } from 'chai';
import { nativeFailure } from '../../src/gpu/native-failure.js';
import { WebGpuDriver } from '../../src/gpu/webgpu/driver.js';
import { onEach } from '../support/backends.js';

/** Runs a script against the built package, on a machine with no Vulkan driver and no display. */
function run(script, vulkan = { VK_ICD_FILENAMES: '/no/such.json' }) {
  const others = Object.entries(process.env).filter(([name]) => !name.startsWith('VK_'));
  const env = { ...Object.fromEntries(others), ...vulkan, DISPLAY: '' };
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

  it('tells a gl that is absent from one whose build was skipped', () => {
    const why = (message) => nativeFailure('gl', new Error(message)).message;
    expect(why("Cannot find package 'gl' imported from x")).to.match(/npm install gl$/);
    expect(why('Could not locate the bindings file. Tried:')).to.match(/npm rebuild gl$/);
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

describe('on Linux without a GPU', () => {
  let share;
  before(function () {
    if (process.platform !== 'linux' || ['/dev/dri', '/dev/nvidiactl', '/dev/dxg'].some(existsSync))
      this.skip();
    share = mkdtempSync(`${tmpdir()}/gpu-em-`);
    mkdirSync(`${share}/vulkan/icd.d`, { recursive: true });
  });
  after(() => share && rmSync(share, { recursive: true }));

  it("nothing is printed where Vulkan's loader has an empty folder of drivers", async function () {
    // Mesa's drivers would be found, whatever the environment says.
    if (existsSync('/usr/share/vulkan/icd.d')) this.skip();
    const { stdout, stderr } = await run(TWO_FITS, { XDG_DATA_HOME: share });
    expect(stdout).to.match(/^cpu/);
    expect(stderr).to.equal('');
  });

  it("'auto' prints nothing for a large job where a driver is unfit", async () => {
    const driver = { library_path: '/no/such.so', api_version: '1.3.0' };
    const manifest = JSON.stringify({ file_format_version: '1.0.0', ICD: driver });
    writeFileSync(`${share}/vulkan/icd.d/unfit.json`, manifest);
    // That gl loads shows that the job was large enough for a GPU.
    const script = `const { dlopen } = process;
      process.dlopen = (...args) => (console.log(args[1]), dlopen(...args));
      new (require('gpu-em').KMeans)({ nClusters: 100, nInit: 2, tol: 1e9 })
        .fit({ data: new Float32Array(1e6).map((_, i) => Math.sin(i * i)), columns: 100 })
        .then(({ backend }) => console.log(backend));`;
    const { stdout, stderr } = await run(script, { XDG_DATA_HOME: share });
    expect(stdout).to.match(existsSync('node_modules/gl') ? /webgl.node\ncpu/ : /cpu/);
    expect(stderr).to.equal('');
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
