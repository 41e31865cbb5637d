import {
  type AsyncBuffer,
  type Compressors,
  type FileMetaData,
  parquetMetadataAsync,
  parquetRead,
  parquetSchema,
  type SchemaTree,
} from 'hyparquet';
import { getSchemaPath, isListLike } from 'hyparquet/src/schema.js';
import { compressors } from 'hyparquet-compressors';
import { check } from '../../damage.js';
import { fromZstd } from '../codecs.js';
import { withPandasNotes } from '../pandas.js';
import {
  type Batch,
  type Bytes,
  endsWith,
  type Field,
  readPart,
  type TypedTable,
} from '../table.js';
import { checkFooter, checkPages, rangeOf } from './checks.js';

const COMPRESSORS: Compressors = { ...compressors, ZSTD: fromZstd };

function describeLeaf({ element }: SchemaTree): Omit<Field, 'name'> {
  const meaning = element.logical_type?.type ?? element.converted_type ?? element.type ?? '';
  if (/^(U?INT(EGER|_?\d\d?)|DECIMAL|DOUBLE|FLOAT(16)?)$/.test(meaning) && meaning !== 'INT96') {
    return { kind: 'number', isSingle: meaning.startsWith('FLOAT') };
  }
  if (meaning === 'NULL') return { kind: 'empty' };
  if (meaning === 'BOOLEAN') return { kind: 'text', note: 'true or false' };
  return { kind: 'text', note: /^(DATE|TIME|INT96)/.test(meaning) ? 'times' : undefined };
}

/** The item of a list, which the standard nests two deep, and older writers one deep or not at all. */
function itemOf(column: SchemaTree): SchemaTree | undefined {
  if (column.element.repetition_type === 'REPEATED') return column;
  if (!isListLike(column)) return undefined;
  const [repeated] = column.children;
  return repeated.children.length === 1 ? repeated.children[0] : repeated;
}

function fieldOf(column: SchemaTree): Field {
  const { name } = column.element;
  const item = itemOf(column);
  if (!item && column.children.length === 0) return { name, ...describeLeaf(column) };
  const leaf = item?.children.length === 0 ? describeLeaf(item) : undefined;
  return leaf?.kind === 'number'
    ? { name, ...leaf, kind: 'list' }
    : { name, kind: 'text', note: 'nested' };
}

/** A row group may hold gigabytes of embeddings, and typed arrays keep those off the heap. */
function packed(list: unknown, { isSingle }: Field): unknown {
  if (!Array.isArray(list) || !list.every((item) => typeof item === 'number')) return list;
  return isSingle ? new Float32Array(list) : new Float64Array(list);
}

function bufferOf(file: Bytes): AsyncBuffer {
  return {
    byteLength: file.size,
    slice: async (start, end = file.size) => (await readPart(file, start, end - start)).buffer,
  };
}

class ParquetTable implements TypedTable {
  readonly fields: Field[];
  readonly rows: number;
  /** Most files are one row group, which is read for its lists' lengths, the fit and the labels. */
  private latest = { group: -1, columns: [] as unknown[][] };

  constructor(
    private readonly file: Bytes,
    private readonly metadata: FileMetaData,
  ) {
    const notes = metadata.key_value_metadata?.find(({ key }) => key === 'pandas');
    this.fields = withPandasNotes(parquetSchema(metadata).children.map(fieldOf), notes?.value);
    this.rows = Number(metadata.num_rows);
  }

  async *batches(wanted: readonly number[]): AsyncGenerator<Batch> {
    for (const [group, { num_rows: length }] of this.metadata.row_groups.entries()) {
      if (length === 0n) continue;
      if (group !== this.latest.group) this.latest = { group, columns: [] };
      const { columns } = this.latest;
      for (const d of wanted) columns[d] ??= await this.readColumn(group, this.fields[d]);
      yield { length: Number(length), cell: (row, d) => columns[d][row] };
    }
  }

  private async readColumn(group: number, field: Field): Promise<unknown[]> {
    const { schema, row_groups: groups } = this.metadata;
    const { num_rows: rows, columns: chunks } = groups[group];
    const own = chunks.filter((chunk) => chunk.meta_data?.path_in_schema[0] === field.name);
    for (const chunk of own.flatMap(({ meta_data }) => meta_data ?? [])) {
      const { start, length } = rangeOf(chunk);
      const path = getSchemaPath(schema, chunk.path_in_schema);
      checkPages(await readPart(this.file, start, length), chunk, path, COMPRESSORS);
    }
    const cells: unknown[] = [];
    const take = ({ columnData }: { columnData: Iterable<unknown> }): void => {
      for (const cell of columnData) cells.push(field.kind === 'list' ? packed(cell, field) : cell);
    };
    await parquetRead({
      file: bufferOf(this.file),
      metadata: {
        ...this.metadata,
        num_rows: rows,
        row_groups: [{ ...groups[group], columns: own }],
      },
      columns: [field.name],
      compressors: COMPRESSORS,
      utf8: false,
      // Pages come one at a time, but only a whole chunk has its nested values put together.
      [field.kind === 'list' ? 'onPage' : 'onChunk']: take,
    });
    check(cells.length === Number(rows), 'its columns differ in length');
    return cells;
  }
}

export async function openParquet(file: Bytes): Promise<TypedTable> {
  check(await endsWith(file, 'PAR1'), 'it is cut short');
  const metadata = await parquetMetadataAsync(bufferOf(file), { geoparquet: false });
  checkFooter(metadata, file.size);
  return new ParquetTable(file, metadata);
}
