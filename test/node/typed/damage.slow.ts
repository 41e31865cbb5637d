import { spawnSync } from 'node:child_process';
import { expect } from 'chai';
import { useFolder } from '../../support/command.js';

describe('random damage to each format', () => {
  const folder = useFolder();

  // A decoder that runs away would end the whole suite, so this has a process of its own.
  it('gives rows or an error that names the file, in bounded time and memory', () => {
    const node = ['--max-old-space-size=600', '--import', 'tsx', 'test/support/damage.ts'];
    const args = [...node, folder.path(), process.env.SEED ?? '1', '35'];
    // Through a shell, since a process's peak begins at the size of the one that forked it.
    const shell = ['-c', '"$@"; exit', 'sh', process.execPath, ...args];
    const { status, stdout, stderr } = spawnSync('sh', shell, { timeout: 600_000 });
    expect(status, String(stderr)).to.equal(0);
    const { outcomes, megabytes } = JSON.parse(String(stdout));
    expect(outcomes).to.include.keys(
      '.npy',
      '.parquet',
      '.feather',
      '.arrows',
      '.jsonl',
      '.arff',
      '.png',
      '.jpg',
    );
    for (const [ending, counts] of Object.entries(outcomes)) {
      expect(Object.keys(counts), ending).to.include('refused');
      expect(['read', 'refused'], ending).to.include.members(Object.keys(counts));
    }
    // hyparquet may reserve 256 MB for a damaged list in a footer, before it finds the damage.
    expect(megabytes).to.be.below(800);
  });
});
