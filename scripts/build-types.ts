import { execFileSync } from 'node:child_process';
import { cpSync, rmSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';

const ALL = 'dist/all-types';

function tsc(flags: string, output: 'inherit' | 'pipe'): string {
  const args = ['node_modules/typescript/bin/tsc', ...flags.split(' ')];
  return execFileSync(process.execPath, args, { encoding: 'utf8', stdio: output });
}

/** The declarations that the public ones lead to, as CommonJS, and ES modules that name them. */
export function buildTypes(): void {
  tsc(
    `-p src/node --noEmit false --declaration --emitDeclarationOnly --rootDir src --outDir ${ALL}`,
    'inherit',
  );
  const entries = `${ALL}/index.d.ts ${ALL}/node/cluster/index.d.ts`;
  const reached = tsc(`--ignoreConfig --module nodenext --listFilesOnly ${entries}`, 'pipe');
  for (const file of reached.trim().split(/\r?\n/)) {
    const name = relative(ALL, file);
    if (!name.startsWith('..')) cpSync(file, join('dist/types', name));
  }
  rmSync(ALL, { recursive: true });
  writeFileSync('dist/types/package.json', '{ "type": "commonjs" }\n');
  writeFileSync('dist/cluster.d.ts', "export * from './types/node/cluster/index.js';\n");
  writeFileSync('dist/index.d.ts', "export * from './types/index.js';\n");
}
