// Reads damaged copies of files of each format, and prints what came of them.
// Its arguments are a scratch folder, a seed, and the number of copies of each file.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { extname, join } from 'node:path';
import fc from 'fast-check';
import { openDataFile } from '../../src/node/cli/data-files.js';
import { FORMATS } from './typed-files.js';

const [folder, seed, copies] = process.argv.slice(2);
const FILES = [
  ...readdirSync(FORMATS)
    .filter((name) => !/\.py$|^long/.test(name))
    .map((name) => `${FORMATS}/${name}`),
  ...['vectors.arrow', 'vectors.parquet', 'vectors.jsonl', 'blobs.arff', 'depth-16-bit.png'].map(
    (name) => `test/fixtures/files/${name}`,
  ),
];

/** Huge numbers do the most harm: as 32 bits, and as the integers of varying length in Parquet. */
const HUGE = ['ffffff7f', 'ffffffff', 'feffffff07', 'feffff7f', 'ffffffff0f'];
const patch = fc.oneof(
  fc.uint8Array({ minLength: 1, maxLength: 1 }),
  fc.uint8Array({ minLength: 2, maxLength: 8 }),
  fc.constantFrom(...HUGE.map((hex) => Buffer.from(hex, 'hex'))),
);
const place = fc.noBias(fc.nat());
const damage = fc.record({
  patches: fc.array(fc.tuple(place, fc.noBias(patch)), { minLength: 1, maxLength: 3 }),
  cut: fc.oneof({ arbitrary: fc.constant(undefined), weight: 9 }, { arbitrary: place, weight: 1 }),
});

function damaged(original, { patches, cut }) {
  if (cut !== undefined) return original.subarray(0, cut % original.length);
  const bytes = Buffer.from(original);
  for (const [at, content] of patches) Buffer.from(content).copy(bytes, at % bytes.length);
  return bytes;
}

const ONE_CLUSTER = {
  centers: [[0, 0, 0]],
  assign: async ({ data, columns }) => ({
    labels: new Int32Array(data.length / columns),
    probabilities: new Float64Array(data.length / columns),
  }),
};

async function outcomeOf(path) {
  try {
    const file = await openDataFile(path, { missing: 'drop' });
    const { data } = await file.load();
    await file.write('/dev/null', ONE_CLUSTER);
    return data.length > 0 && data.every(Number.isFinite) ? 'read' : 'numbers that are not finite';
  } catch (error) {
    return error.name === 'InputError' && error.message.includes(path) ? 'refused' : error.stack;
  }
}

console.error = () => {};
const outcomes = {};
for (const [index, name] of FILES.entries()) {
  const [original, path] = [readFileSync(name), join(folder, `damaged${extname(name)}`)];
  const counts = (outcomes[extname(name)] ??= {});
  for (const one of fc.sample(damage, {
    seed: 1000 * Number(seed) + index,
    numRuns: Number(copies),
  })) {
    writeFileSync(path, damaged(original, one));
    const outcome = await outcomeOf(path);
    counts[outcome] = (counts[outcome] ?? 0) + 1;
  }
}
console.log(JSON.stringify({ outcomes, megabytes: process.resourceUsage().maxRSS / 1024 }));
