import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';

const FOLDER = 'benchmarks/peers';

/** Installs the peers if this one is missing, and says whether it is there now. */
export function hasPackage(name) {
  const isThere = () => existsSync(`${FOLDER}/node_modules/${name}/package.json`);
  if (isThere()) return true;
  spawnSync('npm', ['ci', '--ignore-scripts', '--no-audit', '--no-fund'], {
    cwd: FOLDER,
    stdio: ['ignore', 2, 2],
    shell: process.platform === 'win32',
  });
  return isThere();
}
