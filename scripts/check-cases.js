// Runs an outside checker of reference cases, given by its path, on each back end.
import { runNode } from './setup.js';

const [checker] = process.argv.slice(2);
for (const backend of ['reference', 'cpu', 'headlessgl', 'webgpu']) {
  const check = (...args) => runNode([checker, '--backend', backend, ...args]);
  check();
  check('--only', 'covarianceType=diag', '--set', 'pipeline=staged');
}

// Without WebAssembly, 'cpu' runs its plain loops.
runNode([
  '--import',
  'data:text/javascript,delete globalThis.WebAssembly',
  checker,
  '--backend',
  'cpu',
]);
