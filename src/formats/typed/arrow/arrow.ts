// Arrow's files and streams. Feather, since its version 2, is the same as an Arrow file.
import {
  type Field as ArrowField,
  CompressionType,
  type DataType,
  Precision,
  setCompressionCodec,
  Type,
  tableFromIPC,
} from '@uwdata/flechette';
import { check } from '../../damage.js';
import { fromLz4Frame, fromZstd } from '../codecs.js';
import { withPandasNotes } from '../pandas.js';
import { type Batch, type Bytes, type Field, readPart, type TypedTable } from '../table.js';
import { BATCH, checkLengths, checkSchema, checkValues, DICTIONARY } from './checks.js';
import { type Contents, contentsOf, KINDS } from './messages.js';

const NUMBERS: number[] = [Type.Int, Type.Float, Type.Decimal];
const TIMES: number[] = [Type.Date, Type.Time, Type.Timestamp, Type.Duration, Type.Interval];
const LISTS: number[] = [
  Type.List,
  Type.LargeList,
  Type.FixedSizeList,
  Type.ListView,
  Type.LargeListView,
];

function describe(type: DataType): Omit<Field, 'name'> {
  const children = 'children' in type ? type.children.map((child) => describe(child.type)) : [];
  const isSingle = type.typeId === Type.Float && type.precision !== Precision.DOUBLE;
  if (NUMBERS.includes(type.typeId)) return { kind: 'number', isSingle };
  if (LISTS.includes(type.typeId) && children[0].kind === 'number')
    return { ...children[0], kind: 'list' };
  if (type.typeId === Type.Dictionary) return describe(type.dictionary);
  if (type.typeId === Type.RunEndEncoded) return children[1];
  if (type.typeId === Type.Null) return { kind: 'empty' };
  if (type.typeId === Type.Bool) return { kind: 'text', note: 'true or false' };
  if (TIMES.includes(type.typeId)) return { kind: 'text', note: 'times' };
  return { kind: 'text', note: children.length > 0 ? 'nested' : undefined };
}

function fieldOf({ name, type }: ArrowField): Field {
  return { name: name ?? '', ...describe(type) };
}

async function* batchesOf(
  file: Bytes,
  { schemaMessage, messages }: Contents,
  wanted: readonly number[],
): AsyncGenerator<Batch> {
  const dictionaries = new Map<number, Uint8Array[]>();
  for (const { kind, header, start, bodyStart, end } of messages) {
    const message = await readPart(file, start, end - start);
    const batch = kind === KINDS.dictionary ? header.table(DICTIONARY.batch) : header;
    check(batch && kind !== KINDS.schema, 'its metadata is damaged');
    checkLengths(batch, message.subarray(bodyStart - start));
    if (kind === KINDS.dictionary) {
      const id = header.integer(DICTIONARY.id, 8);
      const earlier = header.integer(DICTIONARY.isDelta, 1) ? dictionaries.get(id) : [];
      dictionaries.set(id, [...(earlier ?? []), message]);
      continue;
    }
    const stream = [schemaMessage, ...[...dictionaries.values()].flat(), message];
    const table = tableFromIPC(stream, { useBigInt: true, useDate: true });
    const columns = table.children.map(({ data }) => data[0]);
    const length = batch.integer(BATCH.length, 8);
    check(
      columns.every((column) => column.length === length),
      "a batch's columns differ in length",
    );
    for (const d of wanted) checkValues(columns[d], length);
    yield { length, cell: (row, d) => columns[d].at(row) };
  }
}

export async function openArrow(file: Bytes): Promise<TypedTable> {
  // Nothing is written, so nothing is encoded.
  const encode = (bytes: Uint8Array): Uint8Array => bytes;
  setCompressionCodec(CompressionType.LZ4_FRAME, { encode, decode: fromLz4Frame });
  setCompressionCodec(CompressionType.ZSTD, { encode, decode: fromZstd });
  const contents = await contentsOf(file);
  checkSchema(contents.schema);
  const lengths = contents.messages
    .filter(({ kind }) => kind === KINDS.batch)
    .map(({ header }) => {
      const [length, [[first] = []]] = [
        header.integer(BATCH.length, 8),
        header.structures(BATCH.nodes, [8, 8]),
      ];
      check(length >= 0 && length === (first ?? length), 'a batch claims more than it holds');
      return length;
    });
  const { fields, metadata } = tableFromIPC([contents.schemaMessage]).schema;
  return {
    fields: withPandasNotes(fields.map(fieldOf), metadata?.get('pandas')),
    rows: lengths.reduce((sum, length) => sum + length, 0),
    batches: (wanted) => batchesOf(file, contents, wanted),
  };
}
