import type { Selection } from '../../../src/formats/columns.js';
import { IdentifierFinder } from '../../../src/formats/identifiers.js';
import type { Category } from '../points/dataset.js';
import type { Findings, TableFile } from './table-file.js';

/** The chosen columns of all the rows of a table. */
export interface Records extends Findings {
  readonly names: string[];
  readonly rows: number[][];
  readonly categories: Category[];
}

export async function readRecords(
  table: TableFile,
  selection: Selection,
  signal?: AbortSignal,
): Promise<Records> {
  const { features } = selection;
  const names = features.filter(({ codebook }) => !codebook).map(({ name }) => name);
  const coded = features
    .slice(names.length)
    .map((feature) => ({ ...feature, codes: [] as number[] }));
  const identifiers = new IdentifierFinder(names);
  const rows: number[][] = [];
  const { omissions, warnings } = await table.read(selection, (batch) => {
    signal?.throwIfAborted();
    identifiers.add(batch);
    const { data, columns } = batch;
    for (let at = 0; at < data.length; at += columns) {
      rows.push(names.map((_, d) => data[at + d]));
      coded.forEach(({ codes }, c) => {
        codes.push(data[at + names.length + c]);
      });
    }
  });
  const categories = coded.map(({ name, codebook, codes }) => ({
    name,
    levels: (codebook?.decode(codes) ?? []).map((level) => (Number.isNaN(level) ? null : level)),
  }));
  return { names, rows, categories, omissions, warnings: [...warnings, ...identifiers.warnings] };
}
