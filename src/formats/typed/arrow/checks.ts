// Flechette trusts every length that it reads, and a damaged one would fill the memory.
import { type Batch, Type } from '@uwdata/flechette';
import { check } from '../../damage.js';
import type { FlatTable } from './flat-table.js';

/** The slots of the tables in Arrow's Schema.fbs and Message.fbs. */
const SCHEMA = { endianness: 0, fields: 1, metadata: 2 };
const FIELD = { typeId: 2, type: 3, children: 5, metadata: 6 };
export const BATCH = { length: 0, nodes: 1, buffers: 2, compression: 3, variadicCounts: 4 };
export const DICTIONARY = { id: 0, batch: 1, isDelta: 2 };
const [DECIMAL_SCALE, UNION_TYPE_IDS] = [1, 1];

const MOST_DECIMALS = 76;
/** Nulls and runs may take no bytes at all. Any other value takes at least a bit. */
const MOST_FREE_VALUES = 2 ** 20;
const DAMAGED = 'a batch claims more than it holds';

function checkField(field: FlatTable): void {
  const [typeId, type] = [field.integer(FIELD.typeId, 1), field.table(FIELD.type)];
  if (typeId === Type.Union) type?.structures(UNION_TYPE_IDS, [4]);
  const scale = typeId === Type.Decimal ? type?.integer(DECIMAL_SCALE, 4) : 0;
  check((scale ?? 0) <= MOST_DECIMALS, 'its schema is damaged');
  field.tables(FIELD.metadata);
  field.tables(FIELD.children).forEach(checkField);
}

export function checkSchema(schema: FlatTable): void {
  check(schema.integer(SCHEMA.endianness, 2) === 0, 'its numbers are big-endian');
  schema.tables(SCHEMA.metadata);
  schema.tables(SCHEMA.fields).forEach(checkField);
}

/** Checks a batch's header against its body, before either is decoded. */
export function checkLengths(header: FlatTable, body: Uint8Array): void {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const isCompressed = header.table(BATCH.compression) !== undefined;
  let bytes = 0;
  for (const [start, length] of header.structures(BATCH.buffers, [8, 8])) {
    check(start >= 0 && length >= 0 && start + length <= body.length, DAMAGED);
    const expanded = isCompressed && length > 0 ? Number(view.getBigInt64(start, true)) : 0;
    bytes += Math.max(length, expanded);
  }
  header.structures(BATCH.variadicCounts, [8]);
  for (const [length, nulls] of header.structures(BATCH.nodes, [8, 8])) {
    check(nulls <= length && length <= Math.max(8 * bytes, MOST_FREE_VALUES), DAMAGED);
  }
}

/** Checks that a decoded column has `least` values, and that each lies inside its buffers. */
export function checkValues(batch: Batch<unknown>, least: number): void {
  const { type, length, nullCount, validity, values, offsets, sizes, children } = batch;
  check(length >= least && !(nullCount > 0 && 8 * validity?.length < length), DAMAGED);
  if (type.typeId === Type.Int || type.typeId === Type.Float)
    check(values.length >= length, DAMAGED);
  if (offsets && type.typeId !== Type.Union) {
    const limit = (children?.[0] ?? values).length;
    for (let row = 0; row < length; row++) {
      const start = Number(offsets[row]);
      const end = sizes ? start + Number(sizes[row]) : Number(offsets[row + 1]);
      check(start >= 0 && start <= end && end <= limit, DAMAGED);
    }
  }
  const stride = type.typeId === Type.FixedSizeList ? type.stride : 0;
  for (const child of children ?? []) checkValues(child, length * stride);
}
