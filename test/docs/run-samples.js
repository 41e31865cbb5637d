// Runs the modules named in the arguments, in order, with the names that the manual takes as given.
import { readFile, rename, writeFile } from 'node:fs/promises';
import { pathToFileURL } from 'node:url';
import * as library from 'gpu-em';
import { connect, serve } from 'gpu-em/cluster';

const [redis, ...samples] = process.argv.slice(2);
const rows = Array.from({ length: 300 }, (_, i) => [(i % 3) * 9 + Math.sin(i), Math.cos(7 * i)]);
await writeFile('rows.json', JSON.stringify(rows));
await serve({ redis, shards: ['b', 'c'].map((name) => ({ name, data: rows })) });
Object.assign(globalThis, library, {
  readFile,
  rename,
  writeFile,
  rows,
  files: ['rows.json', 'rows.json'],
  gmm: await new library.GaussianMixture({ nComponents: 3 }).fit(rows),
  cluster: await connect({ redis, shards: ['b', 'c'] }),
});
for (const sample of samples) await import(pathToFileURL(sample));
// Workers run until they are stopped.
process.exit();
