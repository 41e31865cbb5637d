import { spawnSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { PAGES, samplesIn } from '../docs/pages.js';

/** Something that each example must print. */
const PRINTS = {
  'anomaly-scores.js': /^3 ways.*\n.*: normal\n.*: anomaly/,
  'fuzzy-c-means.js': /in between \[ 0\.[3-6]\d+, 0\.[3-6]\d+ \]/,
  'gaussian-mixture.js': /weights \[.*0\.(69|70)/,
  'k-means.js': /\[ 48\.86\d*, 2\.2[78]\d* \]/,
  'mean-shift.js': /peaks \[ 17\.\d+, 8\.\d+, 12\.\d+ \]/,
  'palette.js': /#0000fa 0\.2\n.*-1/s,
  'regression.js': /sin 1 ≈ 0\.8.*\nsin 3 ≈ 0\.1.*\nsin 5 ≈ -0\.9/,
  'word-alignment.js': /right → droit\nfreedom → liberté\nand → et/,
};

/** The pages that open with a whole program, whose comments say what it prints. */
const OPENING_WITH_A_PROGRAM = [
  'README.md',
  'docs/models.md',
  'docs/real-tables.md',
  'docs/gaussian-mixture.md',
  'docs/k-means.md',
  'docs/fuzzy-c-means.md',
  'docs/mean-shift.md',
  'docs/word-alignment.md',
];

/** What Node prints. An example must neither fail nor warn. */
function outputOf(args, input = '') {
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { input, encoding: 'utf8' });
  expect({ status, stderr }).to.deep.equal({ status: 0, stderr: '' });
  return stdout;
}

describe('the examples', () => {
  for (const name of readdirSync('examples').filter((file) => file.endsWith('.js'))) {
    it(name, () => {
      expect(outputOf([`examples/${name}`])).to.match(PRINTS[name]);
    });
  }

  for (const path of OPENING_WITH_A_PROGRAM) {
    it(`the first in ${path} prints what its comments say`, () => {
      const [code] = samplesIn(PAGES.get(path), 'js');
      const promised = [...code.matchAll(/^console\.log\(.*\); \/\/ (.*)/gm)].map(
        ([, line]) => line,
      );
      expect(promised).to.not.have.length(0);
      expect(outputOf(['--input-type=module'], code).trimEnd().split('\n')).to.deep.equal(promised);
    });
  }
});
