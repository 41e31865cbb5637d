import { openDataFile } from '../../src/node/cli/data-files.js';

export const FORMATS = 'test/fixtures/formats';

/** The rows of the tables that `make.py` there writes. */
export const VECTORS = Array.from({ length: 12 }, (_, i) => [i, i + 0.5, 0 - i]);

/** Opens a table, and reads its rows as lists. */
export async function readTable(path, options = {}) {
  const warnings = [];
  const { error } = console;
  console.error = (warning) => warnings.push(warning);
  const { file, data, columns, sampleWeight } = await openDataFile(path, options)
    .then(async (opened) => ({ file: opened, ...(await opened.load()) }))
    .finally(() => (console.error = error));
  const rows = Array.from({ length: data.length / columns }, (_, row) =>
    Array.from(data.subarray(row * columns, (row + 1) * columns)),
  );
  return { rows, data, sampleWeight, columns: file.columns, omissions: file.omissions, warnings };
}
