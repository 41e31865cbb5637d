// The ways to run app/report.js outside a browser.
import { resolve } from 'node:path';
import { expect } from 'chai';
import { HOSTS, NODES } from '../../scripts/hosts.js';
import { open } from '../../src/backends/registry.js';
import { expectClose } from '../support/expect.js';
import { need } from '../support/need.js';

const MAIN = `import { report } from './report.js';
  report().then((result) => console.log(JSON.stringify(result)));`;

/** Keeps Deno and Bun from calling home. */
const OFFLINE = { DENO_NO_UPDATE_CHECK: '1', DO_NOT_TRACK: '1' };

/** Those that this machine has. In CI, other tests fail if it lacks one. */
export async function nativeBackends(names = ['webgpu', 'headlessgl']) {
  const opened = await Promise.all(names.map(open));
  return names.filter((_, i) => !opened[i].reason);
}

/** Checks that threads ran WebAssembly, and that just those GPUs gave the right centres. */
export function expectReport({ threads, cores, inertia, centers }, gpus) {
  if (cores > 1) {
    expect(threads).to.deep.include({ forms: ['wasm'], errors: 0 });
    expect(threads.answers).to.be.above(0);
  }
  expect(inertia).to.be.above(0);
  expect(Object.keys(centers)).to.deep.equal([...gpus, 'cpu', 'reference']);
  for (const found of Object.values(centers)) expectClose(found, [1, 21], 1e-3);
}

/** Runs one of the checkout's tools, which must not even warn. */
async function quietly(project, tool, flags) {
  const path = resolve('node_modules/.bin', tool);
  expect(await project.run('sh', ['-c', `"$0" ${flags} 2>&1`, path])).to.equal('');
}

const esbuild = (format, file) => async (project) => {
  const flags = `--bundle --platform=node --format=${format} --log-level=warning`;
  await quietly(project, 'esbuild', `src/main.mjs ${flags} --outfile=${file}`);
  return file;
};

const WEBPACK = `require(${JSON.stringify(resolve('node_modules/webpack'))})(
  { mode: 'production', target: 'node', entry: './src/main.mjs' },
  (error, stats) => console.log(error ?? stats.toString('errors-warnings')));`;

/** Each bundles src/main.mjs for Node, and resolves to the file that it wrote. */
const BUNDLERS = {
  'esbuild as CommonJS': esbuild('cjs', 'dist/main.cjs'),
  'esbuild as an ES module': esbuild('esm', 'dist/main.mjs'),
  async webpack(project) {
    expect(await project.node('--eval', WEBPACK)).to.equal('webpack compiled successfully');
    return 'dist/main.js';
  },
  async Vite(project) {
    // Without this, Vite leaves packages out of a server's bundle.
    project.write('vite.config.mjs', 'export default { ssr: { noExternal: true } };');
    await quietly(project, 'vite', 'build --ssr src/main.mjs --logLevel warn');
    return 'dist/main.mjs';
  },
};

export function testServers(project, { natives }) {
  const check = async (file) =>
    expectReport(JSON.parse(await project.node(file)), natives ? await nativeBackends() : []);
  before(() => project.write('src/main.mjs', MAIN));

  it('runs in Node', () => check('src/main.mjs'));

  for (const [name, bundle] of Object.entries(BUNDLERS)) {
    it(`runs in Node, bundled by ${name}`, async () => {
      project.remove('dist');
      const file = await bundle(project);
      // The bundle must stand without the package.
      await project.run('mv', ['node_modules/gpu-em', 'aside']);
      await check(file).finally(() => project.run('mv', ['aside', 'node_modules/gpu-em']));
    });
  }
}

export function testRuntimes(project, { natives }) {
  const reportOf = async (command, ...args) =>
    JSON.parse(await project.run(command, [...args, 'src/main.mjs'], OFFLINE));
  const dawn = async () => (natives ? nativeBackends(['webgpu']) : []);
  const [deno, bun] = ['deno', 'bun'].map((name) => `${HOSTS}/.bin/${name}`);

  it('runs in Bun', async () => {
    const report = await reportOf(bun);
    expectReport(report, await dawn());
    expect(report.reasons.headlessgl).to.match(/in Node alone/);
  });

  it('runs in Deno, on its own WebGPU and with no permissions', async () => {
    const report = await reportOf(deno, 'run', '--no-prompt');
    expectReport(report, await nativeBackends(['webgpu']));
    expect(report.reasons.headlessgl).to.match(/in Node alone/);
  });

  it('says why a Deno without WebGPU cannot load the package for it', async () => {
    project.write('no-webgpu.js', 'delete Object.getPrototypeOf(navigator).gpu;');
    const report = await reportOf(deno, 'run', '--no-prompt', '--preload', './no-webgpu.js');
    expectReport(report, []);
    expect(report.reasons.webgpu).to.match(
      natives ? /Start Deno with --allow-ffi/ : /not installed/,
    );
  });

  if (!natives) return;
  for (const [major, prefix] of Object.entries(NODES)) {
    it(`runs in Node ${major}, which is told that gl was built for another`, async function () {
      need(this, `${prefix}/bin/node`, `There is no Node ${major}. On Linux, install micromamba.`);
      const report = await reportOf(`${prefix}/bin/node`);
      if (process.versions.node.startsWith(major))
        return expectReport(report, await nativeBackends());
      expectReport(report, await dawn());
      if (project.has('gl')) expect(report.reasons.headlessgl).to.match(/another version of Node/);
    });
  }
}
