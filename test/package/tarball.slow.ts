import { readFileSync } from 'node:fs';
import { expect } from 'chai';
import { useProject } from './project.js';

describe('the tarball', () => {
  const project = useProject();
  let tarball;
  before(async () => {
    tarball = await project.pack();
  });

  it('holds the build, the README and the licence, and nothing else', () => {
    const others = tarball.files.map(({ path }) => path).filter((path) => !/^dist\//.test(path));
    expect(others).to.have.members(['LICENSE', 'README.md', 'package.json']);
    // The library's three builds, each with its GPU.js, and the command's plotting and decoders.
    expect(tarball.size).to.be.below(1_500_000);
  });

  it('takes under 15 MB of disk without the optional packages, and fits on the CPU', async () => {
    await project.npm('install', '--omit=optional', tarball.filename);
    expect(['gpu.js', 'webgpu', 'gl'].filter(project.has)).to.deep.equal([]);
    const kibibytes = Number.parseInt(await project.run('du', ['-sk', 'node_modules']), 10);
    expect(1024 * kibibytes).to.be.within(tarball.unpackedSize / 4, 15_000_000);
    const script = `new (require('gpu-em').KMeans)({ nClusters: 1 }).fit([1, 3])
      .then(({ backend, centers }) => console.log(backend, String(centers)))`;
    expect(await project.node('--eval', script)).to.equal('cpu 2');
  });

  it('holds the licences of what it bundles', () => {
    const read = (path) => readFileSync(path, 'utf8');
    for (const [file, ...bundled] of [
      ['dist', 'gpu.js', 'gpu.js/node_modules/acorn'],
      ['dist/cli', 'echarts', 'hyparquet', 'npyjs', '@uwdata/flechette'],
    ]) {
      expect(tarball.files.map(({ path }) => path)).to.include(`${file}/LICENSES.txt`);
      for (const name of bundled)
        expect(read(`${file}/LICENSES.txt`)).to.contain(read(`node_modules/${name}/LICENSE`));
    }
  });

  it('passes publint', async () => {
    expect(await project.tool('publint', '--strict', tarball.filename)).to.contain('All good');
  });

  it('passes attw', async () => {
    expect(await project.tool('attw', tarball.filename)).to.contain('No problems found');
  });
});
