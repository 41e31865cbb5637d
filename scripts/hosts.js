// Installs the runtimes and the framework under which `npm run test:full` tries the package.
import { cpSync, existsSync, readFileSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { installFromCondaForge, run } from './setup.js';

const SOURCE = 'test/package/hosts';
const PREFIX = resolve('node_modules/.cache/hosts');
const INSTALLED = `${PREFIX}/installed-from-lockfile`;

/** The folder that holds Next, React, Deno and Bun. */
export const HOSTS = `${PREFIX}/node_modules`;

/** The folders of the later versions of Node. */
export const NODES = Object.fromEntries(
  [22, 24].map((major) => [major, resolve(`node_modules/.cache/node-${major}`)]),
);

export function installHosts() {
  const lockfile = readFileSync(`${SOURCE}/package-lock.json`, 'utf8');
  if (!existsSync(INSTALLED) || readFileSync(INSTALLED, 'utf8') !== lockfile) {
    cpSync(SOURCE, PREFIX, { recursive: true });
    run('npm', ['ci', '--include=optional', '--prefix', PREFIX]);
    writeFileSync(INSTALLED, lockfile);
  }
  for (const [major, prefix] of Object.entries(NODES)) {
    if (!existsSync(`${prefix}/bin/node`)) installFromCondaForge(`nodejs=${major}`, prefix);
  }
}
