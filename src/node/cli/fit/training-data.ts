import { writeFile } from 'node:fs/promises';
import type { Data } from '../../../index.js';
import { scratchFile } from '../../files/scratch.js';
import { type Rows, rowCount, type Source } from '../../files/source.js';
import { Moments, type Scaling, scaleInPlace } from '../scaling.js';

/** The rows of a fit, scaled, wherever they are. */
export interface TrainingData {
  readonly data: Data;
  readonly sampleWeight?: Float64Array;
  readonly rows: number;
  readonly columns: readonly string[];
  readonly scaling: Scaling | null;
  /** The same rows, if this process can read them. */
  readonly chunks?: () => Iterable<Rows> | AsyncIterable<Rows>;
}

const CHUNK_VALUES = 2 ** 19;

export async function inMemory(
  source: Source,
  wanted: Scaling | 'own' | null,
): Promise<TrainingData> {
  const { data, columns, sampleWeight } = await source.load();
  const rows = { data, columns };
  const scaling =
    wanted === 'own' ? new Moments(columns).add({ ...rows, sampleWeight }).scaling : wanted;
  if (scaling) scaleInPlace(rows, scaling);
  const { columns: names } = source;
  return {
    data: rows,
    sampleWeight,
    rows: rowCount(rows),
    columns: names,
    scaling,
    chunks: () => [rows],
  };
}

/** Parsing takes far longer than a pass, so it is done once, into a temporary file of numbers. */
export async function streamed(
  source: Source,
  wanted: Scaling | 'own' | null,
): Promise<TrainingData> {
  const columns = source.columns.length;
  const moments = new Moments(columns);
  const weights: number[] = [];
  let rows = 0;
  async function* bytes(): AsyncGenerator<Uint8Array> {
    for await (const chunk of source.chunks()) {
      if (wanted === 'own') moments.add(chunk);
      for (const weight of chunk.sampleWeight ?? []) weights.push(weight);
      rows += rowCount(chunk);
      yield new Uint8Array(new Float64Array(chunk.data).buffer);
    }
  }
  const file = await scratchFile((empty) => writeFile(empty, bytes()));
  const scaling = wanted === 'own' ? moments.scaling : wanted;

  const step = Math.ceil(CHUNK_VALUES / columns);
  async function* chunks(): AsyncGenerator<Rows> {
    const buffer = new Float64Array(step * columns);
    for (let first = 0; first < rows; first += step) {
      const data = buffer.subarray(0, Math.min(step, rows - first) * columns);
      await file.read(data, 0, data.byteLength, first * columns * data.BYTES_PER_ELEMENT);
      if (scaling) scaleInPlace({ data, columns }, scaling);
      yield { data, columns };
    }
  }
  const sampleWeight = weights.length > 0 ? Float64Array.from(weights.splice(0)) : undefined;
  return { data: chunks, sampleWeight, rows, columns: source.columns, scaling, chunks };
}
