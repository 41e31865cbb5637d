import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { runInNewContext } from 'node:vm';
import { setOf } from './expect-kept.js';

const manifest = (root) => JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

/** The file that a package's `exports` give under these conditions. */
function entryOf(root, path, conditions) {
  let target = manifest(root).exports[path];
  while (typeof target !== 'string') {
    target = target[Object.keys(target).find((key) => [...conditions, 'default'].includes(key))];
  }
  return join(root, target);
}

export const imported = (root, path = '.', conditions = ['node', 'import']) =>
  import(pathToFileURL(entryOf(root, path, conditions)).href);

const required = (root, path) =>
  createRequire(import.meta.url)(entryOf(root, path, ['node', 'require']));

const kinds = (exports) =>
  Object.fromEntries(Object.keys(exports).map((name) => [name, typeof exports[name]]));

function globalsOf(script) {
  const page = {};
  const names = { window: page, self: page };
  runInNewContext(readFileSync(script, 'utf8'), Object.assign(page, names));
  return page;
}

/** What each way into the package at `root` offers. */
export const ENTRY_CASES = {
  "import 'gpu-em'": async (root) => kinds(await imported(root)),
  "import 'gpu-em' in a bundler": async (root) => kinds(await imported(root, '.', ['import'])),
  "import 'gpu-em/cluster'": async (root) => kinds(await imported(root, './cluster')),
  "require('gpu-em')": (root) => kinds(required(root, '.')),
  "require('gpu-em/cluster')": (root) => kinds(required(root, './cluster')),
  "require('gpu-em/legacy')": (root) => kinds(required(root, './legacy')),
  'the script tag': (root) => kinds(globalsOf(join(root, manifest(root).unpkg)).gpuEm),
  'package.json': (root) => {
    const { bin, exports, unpkg, jsdelivr, engines } = manifest(root);
    const [commands, paths] = [bin, exports].map((field) => setOf(Object.keys(field)));
    return { commands, paths, unpkg, jsdelivr, engines };
  },
};
