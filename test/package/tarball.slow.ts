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
    // Two thirds are the library's three builds, and most of the rest the command's plotting.
    expect(tarball.size).to.be.below(1_100_000);
  });

  it('passes publint', async () => {
    expect(await project.tool('publint', '--strict', tarball.filename)).to.contain('All good');
  });

  it('passes attw', async () => {
    expect(await project.tool('attw', tarball.filename)).to.contain('No problems found');
  });
});
