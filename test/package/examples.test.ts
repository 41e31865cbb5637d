import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect } from 'chai';

/** Something that each example must print. */
const PRINTS = {
  'anomaly-scores.js': /^3 ways.*\n.*: normal\n.*: anomaly/,
  'fuzzy-c-means.js': /in between \[ 0\.[3-6]\d+, 0\.[3-6]\d+ \]/,
  'gaussian-mixture.js': /weights \[.*0\.(69|70)/,
  'k-means.js': /\[ 245, 15, 15 \]/,
  'mean-shift.js': /peaks \[ 17\.\d+, 8\.\d+, 12\.\d+ \]/,
  'regression.js': /sin 1 ≈ 0\.8.*\nsin 3 ≈ 0\.1.*\nsin 5 ≈ -0\.9/,
  'word-alignment.js': /right → droit\nfreedom → liberté\nand → et/,
};

describe('the examples', () => {
  for (const name of readdirSync('examples').filter((file) => file.endsWith('.js'))) {
    it(name, () => {
      const { status, stdout, stderr } = spawnSync(process.execPath, [`examples/${name}`], {
        encoding: 'utf8',
      });
      expect(status, stderr).to.equal(0);
      expect(stdout).to.match(PRINTS[name]);
    });
  }
});
