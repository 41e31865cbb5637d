// What `npm start` and `npm test` do first. It runs before anything is installed, so it is plain
// JavaScript with no dependencies.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';

const TO_BUILD_GL = 'build-essential pkg-config python-is-python3 libx11-dev libxi-dev libxext-dev';
const TO_RUN_GL = 'libgl1 libglx-mesa0 libgl1-mesa-dri libxext6 xvfb xauth';
export const SWIFTSHADER = '/usr/lib/chromium/vk_swiftshader_icd.json';
const INSTALLED = 'node_modules/.installed-from-lockfile';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

/** Runs a command, and exits with its status if it fails. Set-up output goes to standard error. */
export function run(command, args, options = { stdio: ['ignore', 2, 2] }) {
  const shell = process.platform === 'win32' && command === 'npm';
  const { status, error } = spawnSync(command, args, { shell, ...options });
  if (error) console.error(`Could not run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

function succeeds(command, args) {
  return spawnSync(command, args, { stdio: 'ignore' }).status === 0;
}

function isInstalled(name) {
  const query = spawnSync('dpkg-query', ['-W', '-f=${Status}', name], { encoding: 'utf8' });
  return query.stdout?.includes('ok installed');
}

/** As root on Debian or Ubuntu, installs the missing ones. Returns whether they are all there. */
export function installSystemPackages(names) {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return true;
  if (process.getuid?.() !== 0 || !existsSync('/etc/debian_version')) return false;
  const options = {
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  };
  console.error(`Installing ${missing.join(' ')}`);
  run('apt-get', ['update', '-qq'], options);
  run('apt-get', ['install', '-qq', '--no-install-recommends', ...missing], options);
  return true;
}

/** On Linux with micromamba, installs a program into that folder. Returns whether it could. */
export function installFromCondaForge(program, prefix) {
  if (process.platform !== 'linux' || !succeeds('micromamba', ['--version'])) return false;
  const channel = ['--override-channels', '--channel', 'conda-forge'];
  run('micromamba', ['create', '-qy', '--prefix', prefix, ...channel, program]);
  return true;
}

/** Software renderers for both back ends, and what it takes to build `gl`. */
export function installRenderers() {
  // Ubuntu's chromium is a snap, but its Mesa is new enough for Dawn, which Debian 12's is not.
  const isUbuntu =
    existsSync('/etc/lsb-release') && /Ubuntu/.test(readFileSync('/etc/lsb-release', 'utf8'));
  const vulkan = ['libvulkan1', isUbuntu ? 'mesa-vulkan-drivers' : 'chromium'];
  return installSystemPackages([...`${TO_BUILD_GL} ${TO_RUN_GL}`.split(' '), ...vulkan]);
}

/** npm drops a failed build of `gl` without a word, and only installing again brings it back. */
export function installPackages({ needGl = false } = {}) {
  const lockfile = readFileSync('package-lock.json', 'utf8');
  const isCurrent = existsSync(INSTALLED)
    ? readFileSync(INSTALLED, 'utf8') === lockfile
    : existsSync('node_modules/tsx');
  if (!isCurrent || (needGl && !existsSync('node_modules/gl/build/Release/webgl.node'))) {
    console.error('Installing packages. Building headless-gl can take a few minutes.');
    const options = { stdio: ['ignore', 2, 2], env: { JOBS: 'max', ...process.env } };
    run('npm', ['ci', '--include=dev', '--include=optional'], options);
  }
  writeFileSync(INSTALLED, lockfile);
}

export function build() {
  const changed = (path) => statSync(path).mtimeMs;
  const sources = ['src', 'scripts'].flatMap((folder) =>
    readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => `${folder}/${name}`),
  );
  const last = 'dist/index.d.ts';
  if (existsSync(last) && sources.every((path) => changed(path) <= changed(last))) return;
  run(process.execPath, ['--import', 'tsx', 'scripts/build.ts']);
}

/** Runs Node with the software renderers in reach, under a virtual display where there is none. */
export function runNode(args) {
  const env = { XDG_RUNTIME_DIR: tmpdir(), ...process.env };
  // Added to the system's drivers, so that a real GPU still comes first.
  if (existsSync(SWIFTSHADER)) env.VK_ADD_DRIVER_FILES ??= SWIFTSHADER;
  const needsDisplay =
    process.platform === 'linux' && !env.DISPLAY && succeeds('which', ['xvfb-run']);
  const [command, ...rest] = [
    ...(needsDisplay ? ['xvfb-run', '-a'] : []),
    process.execPath,
    ...args,
  ];
  run(command, rest, { stdio: 'inherit', env });
}
