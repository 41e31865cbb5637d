import { execFileSync } from 'node:child_process';
import { expect } from 'chai';
import { GPUS, onEach } from '../support/backends.js';

const MB = 1e6;

onEach(
  '1,000 fits of changing shapes',
  ({ name }) => {
    it('leave device resources and memory level', () => {
      const args = ['--expose-gc', '--import', 'tsx', 'test/faults/leaks.ts', name];
      const lines = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n');
      const counts = lines.map((line) => JSON.parse(line));
      // By then the cache of programs is full.
      const [settled, last] = [counts[4], counts[9]];
      expect(counts.map(({ floats }) => floats)).to.deep.equal(new Array(10).fill(0));
      expect(last.programs).to.equal(settled.programs);
      expect(last.live).to.be.at.most(settled.live);
      expect(last.heapUsed - settled.heapUsed).to.be.below(5 * MB);
      expect(last.rss - settled.rss).to.be.below(50 * MB);
    });
  },
  GPUS.filter((title) => !title.includes(' ')),
);
