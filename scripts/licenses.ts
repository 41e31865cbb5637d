import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Metafile } from 'esbuild';

/** This project's licence, and that of each package in a bundle: they ask to travel with the code. */
export function licensesOf({ inputs }: Metafile): string {
  const packageOf = (path: string): string =>
    /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? '.';
  const notices = [...new Set(Object.keys(inputs).map(packageOf))].sort().map((folder) => {
    const read = (file: string): string => readFileSync(join(folder, file), 'utf8');
    const { name, version, license } = JSON.parse(read('package.json'));
    const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)(\.\w+)?$/i.test(file));
    return [`${name} ${version} (${license})`, ...files.map(read)].join('\n\n');
  });
  return notices.join(`\n${'-'.repeat(80)}\n`);
}
