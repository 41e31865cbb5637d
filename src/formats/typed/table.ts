// What the formats have in common whose cells have types, unlike those of CSV.
import type { Column } from '../columns.js';
import { check } from '../damage.js';
import { itemsOf, isList as spellsList } from '../text/lists.js';

/** A file that can be read in any order. */
export interface Bytes {
  readonly name: string;
  readonly size: number;
  /** Fills all of `target` with the bytes from `position` on. */
  readInto(target: Uint8Array, position: number): Promise<void>;
}

/** A text that can be read again and again, many whole lines at a time. */
export interface Lines {
  readonly name: string;
  blocks(): AsyncIterable<string>;
}

/** A column as its file declares it. The length of its lists is not known yet. */
export interface Field extends Omit<Column, 'length'> {
  /** Whether its numbers are floats of at most 32 bits. */
  readonly isSingle?: boolean;
}

export interface Batch {
  readonly length: number;
  /** A number, a bigint, a list, text or any other value. A missing one is null or undefined. */
  readonly cell: (row: number, column: number) => unknown;
  /** In a text, the line where each row starts. */
  readonly lines?: readonly number[];
}

export type Floats = Float32Array | Float64Array;

export interface TypedTable {
  readonly fields: readonly Field[];
  /** The column of the rows' weights, if the format itself has one. */
  readonly weights?: number;
  readonly rows: number;
  /** Reads all rows afresh. Only the `wanted` columns need be there. */
  batches(wanted: readonly number[]): AsyncIterable<Batch>;
  /** If the file holds all its cells as models read them, this fills `target`, piece by piece. */
  readonly readInto?: (target: Floats) => AsyncIterable<Floats>;
}

export function isList(value: unknown): value is ArrayLike<unknown> {
  return Array.isArray(value) || ArrayBuffer.isView(value);
}

/** The items of a cell that is a list, or a text that spells one as Python prints it. */
export function listOf(cell: unknown): ArrayLike<unknown> | undefined {
  if (typeof cell === 'string') return spellsList(cell) ? itemsOf(cell) : undefined;
  return isList(cell) ? cell : undefined;
}

/** Reads a part of a file into memory of its own, once the part is known to be there. */
export async function readPart(
  bytes: Bytes,
  position: number,
  length: number,
): Promise<Uint8Array<ArrayBuffer>> {
  const isInside = position >= 0 && length >= 0 && position + length <= bytes.size;
  check(isInside, 'it is cut short, or claims more than it holds');
  const part = new Uint8Array(length);
  await bytes.readInto(part, position);
  return part;
}

export async function endsWith(bytes: Bytes, signature: string): Promise<boolean> {
  const end = await readPart(bytes, bytes.size - signature.length, signature.length);
  return String.fromCharCode(...end) === signature;
}
