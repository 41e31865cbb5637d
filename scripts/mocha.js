// npm test, test:full, test:limits and bench. Further arguments go to mocha.
import { installFirefox68 } from './browsers.js';
import { installHosts } from './hosts.js';
import {
  build,
  installPackages,
  installRenderers,
  installSystemPackages,
  runNode,
} from './setup.js';

/** Mocha would `require` the tests, and each `import()` would then load a second copy of the source. */
const AS_MODULES = '--no-experimental-require-module';

const MOCHA = [AS_MODULES, '--import', 'tsx', 'node_modules/mocha/bin/mocha.js'];

/** The devices that `npm test` leaves out. */
const SLOW_DEVICES = ' on (webgpu|headlessgl without float)';

/** Each of these takes a software renderer several minutes. */
const LIMITS = [
  '^a large table on (webgpu|headlessgl)',
  '^large sizes on (webgpu|headlessgl without)',
  '^1,000 fits of changing shapes on webgpu',
  '^tuned shaders at odd shapes',
].join('|');

const slow = (folders) => [`test/${folders}/**/*.slow.ts`, '--timeout', '1800000'];
const FIRST = '{browser,docs,package}';

/** Each suite's runs of mocha, which go side by side. */
const SUITES = {
  quick: [['test/**/*.test.ts', '--timeout', '120000']],
  full: [
    slow(FIRST),
    [...slow('*'), '--ignore', `test/${FIRST}/**`, '--grep', LIMITS, '--invert'],
    ['test/**/*.test.ts', '--timeout', '300000', '--grep', SLOW_DEVICES],
  ],
  limits: [[...slow('*'), '--grep', LIMITS]],
  bench: [['benchmarks/*.bench.ts', '--timeout', '0', '--reporter', 'dot']],
};

const [suite, ...args] = process.argv.slice(2);
installPackages({ needGl: installRenderers() });
installSystemPackages(['redis-server']);
if (suite === 'full') installFirefox68();
if (suite === 'full' || suite === 'limits') installHosts();
build();
process.env.SUITE = suite;
const runs = SUITES[suite].map((run) => [...MOCHA, ...run, ...args]);
runNode(runs.length > 1 ? ['scripts/side-by-side.js', JSON.stringify(runs)] : runs[0]);
