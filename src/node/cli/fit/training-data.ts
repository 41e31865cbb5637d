import { writeFile } from 'node:fs/promises';
import type { IdentifierFinder } from '../../../formats/identifiers.js';
import type { Data } from '../../../index.js';
import { type DataFile, type FlatRows, rowCount } from '../../files/data-file.js';
import { scratchFile } from '../../files/scratch.js';

/** The rows of a fit, which may be in memory, on disk or on workers. */
export interface TrainingData {
  readonly data: Data;
  readonly sampleWeight?: Float64Array;
  readonly rows: number;
  readonly columns: readonly string[];
  /** Those of them that hold categories. */
  readonly categorical?: readonly string[];
  /** Reads the same rows in chunks. It is absent if workers hold them. */
  readonly chunks?: () => Iterable<FlatRows> | AsyncIterable<FlatRows>;
}

/** Of one entry for each column, those of the columns that are not categorical. */
export function numericOf<Entry>(
  entries: readonly Entry[],
  { columns, categorical }: Pick<TrainingData, 'columns' | 'categorical'>,
): Entry[] {
  return entries.filter((_, d) => !categorical?.includes(columns[d]));
}

const CHUNK_VALUES = 2 ** 19;

export async function inMemory(
  dataFile: DataFile,
  finder: IdentifierFinder,
): Promise<TrainingData> {
  const { sampleWeight, ...rows } = await dataFile.load();
  finder.add(rows);
  const { columns, categorical } = dataFile;
  return {
    data: rows,
    sampleWeight,
    rows: rowCount(rows),
    columns,
    categorical,
    chunks: () => [rows],
  };
}

/** Parsing takes far longer than a pass, so it is done once, into a temporary file of numbers. */
export async function streamed(
  dataFile: DataFile,
  finder: IdentifierFinder,
): Promise<TrainingData> {
  const columns = dataFile.columns.length;
  const weights: number[] = [];
  let rows = 0;
  let codedLevels: FlatRows['codedLevels'];
  let Numbers: Float32ArrayConstructor | Float64ArrayConstructor = Float64Array;
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const chunk of dataFile.chunks()) {
      finder.add(chunk);
      ({ codedLevels } = chunk);
      for (const weight of chunk.sampleWeight ?? []) weights.push(weight);
      rows += rowCount(chunk);
      if (chunk.data instanceof Float32Array) Numbers = Float32Array;
      yield new Uint8Array(chunk.data.slice().buffer);
    }
  }
  const file = await scratchFile((empty) => writeFile(empty, bytes()));

  const step = Math.ceil(CHUNK_VALUES / columns);
  async function* chunks(): AsyncGenerator<FlatRows> {
    const buffer = new Numbers(step * columns);
    for (let first = 0; first < rows; first += step) {
      const data = buffer.subarray(0, Math.min(step, rows - first) * columns);
      await file.read(data, 0, data.byteLength, first * columns * data.BYTES_PER_ELEMENT);
      yield { data, columns, codedLevels };
    }
  }
  const sampleWeight = weights.length > 0 ? Float64Array.from(weights.splice(0)) : undefined;
  return {
    data: chunks,
    sampleWeight,
    rows,
    columns: dataFile.columns,
    categorical: dataFile.categorical,
    chunks,
  };
}
