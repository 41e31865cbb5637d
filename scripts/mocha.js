// npm test, npm run test:full and npm run bench. Further arguments go to mocha.
import { installFirefox68 } from './browsers.js';
import {
  build,
  installPackages,
  installRenderers,
  installSystemPackages,
  runNode,
} from './setup.js';

const SUITES = {
  quick: [['test/**/*.test.ts', '--timeout', '120000']],
  full: [
    ['test/**/*.test.ts', '--timeout', '120000', '--grep', ' on (webgpu|headlessgl without float)'],
    ['test/**/*.slow.ts', '--timeout', '900000'],
  ],
  bench: [['benchmarks/*.bench.ts', '--timeout', '0', '--reporter', 'dot']],
};

const [suite, ...args] = process.argv.slice(2);
installPackages({ needGl: installRenderers() });
installSystemPackages(['redis-server']);
if (suite === 'full') installFirefox68();
build();
process.env.SUITE = suite;
for (const run of SUITES[suite]) {
  runNode(['--import', 'tsx', 'node_modules/mocha/bin/mocha.js', ...run, ...args]);
}
