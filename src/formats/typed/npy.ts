// NumPy's format for one array: a header, and then the numbers as they lie in memory.
import { parse } from 'npyjs';
import { InputError } from '../../core/errors.js';
import { check } from '../damage.js';
import { type Batch, type Bytes, type Floats, readPart, type TypedTable } from './table.js';

const NUMBER_TYPE = /'descr'\s*:\s*'([<>|=])(b1|[iu][1248]|f[248])'/;
const LONGEST_HEADER = 2 ** 16;
const MOST_COLUMNS = 2 ** 20;
const PIECE_BYTES = 2 ** 22;

interface Header {
  /** The header as it would be for little-endian numbers, which are all that npyjs reads. */
  readonly bytes: Uint8Array;
  readonly type: string;
  readonly itemBytes: number;
  readonly isBigEndian: boolean;
  readonly isByColumns: boolean;
  readonly rows: number;
  readonly columns: number;
}

async function readHeader(file: Bytes): Promise<Header> {
  const start = new DataView((await readPart(file, 0, 12)).buffer);
  check(start.getUint8(0) === 0x93, 'its header is damaged');
  const length =
    start.getUint8(6) < 2 ? 10 + start.getUint16(8, true) : 12 + start.getUint32(8, true);
  check(length <= LONGEST_HEADER, 'its header is too long');
  const bytes = await readPart(file, 0, length);
  const text = String.fromCharCode(...bytes);
  const found = NUMBER_TYPE.exec(text);
  check(
    /'descr'/.test(text) && /'fortran_order'\s*:\s*(True|False)/.test(text),
    'its header is damaged',
  );
  if (!found) {
    throw new InputError(
      `${file.name} holds objects, text, records or the like, and not real numbers. ` +
        "Save numpy.asarray(rows, dtype='float32').",
    );
  }
  const [whole, order, type] = found;
  bytes[found.index + whole.lastIndexOf(order)] = '<'.charCodeAt(0);
  const { shape, fortranOrder: isByColumns } = parse(bytes.buffer);
  check(
    shape.length > 0 && shape.every((size) => Number.isInteger(size) && size >= 0),
    'it has no shape',
  );

  const [rows, ...others] = shape;
  const [itemBytes, columns] = [Number(type[1]), others.reduce((all, size) => all * size, 1)];
  const [claimed, held] = [rows * columns * itemBytes, file.size - length];
  check(claimed === held, `its header claims ${claimed} bytes of numbers, but ${held} follow`);
  if (others.filter((size) => size > 1).length > 1 || columns > MOST_COLUMNS) {
    throw new InputError(
      `${file.name} has the shape ${shape.join(' × ')}. Reshape it to rows × columns, with up to ` +
        `${MOST_COLUMNS} columns.`,
    );
  }
  return { bytes, type, itemBytes, isBigEndian: order === '>', isByColumns, rows, columns };
}

async function readBatch(
  file: Bytes,
  header: Header,
  first: number,
  length: number,
): Promise<Batch> {
  const { itemBytes, isByColumns, rows, columns } = header;
  const start = header.bytes.length;
  const piece = new Uint8Array(start + length * columns * itemBytes);
  piece.set(header.bytes);
  const numbers = piece.subarray(start);
  if (isByColumns) {
    for (let d = 0; d < columns; d++) {
      const column = numbers.subarray(d * length * itemBytes, (d + 1) * length * itemBytes);
      await file.readInto(column, start + (d * rows + first) * itemBytes);
    }
  } else await file.readInto(numbers, start + first * columns * itemBytes);
  if (header.isBigEndian) {
    for (let at = 0; at < numbers.length; at += itemBytes)
      numbers.subarray(at, at + itemBytes).reverse();
  }
  const data = parse(piece.buffer).data as unknown as ArrayLike<unknown>;
  const [rowStep, columnStep] = isByColumns ? [1, length] : [columns, 1];
  return { length, cell: (row, d) => data[row * rowStep + d * columnStep] };
}

/** Each piece is read while the caller looks at the one before. */
async function* readInto(file: Bytes, start: number, target: Floats): AsyncGenerator<Floats> {
  const step = PIECE_BYTES / target.BYTES_PER_ELEMENT;
  const read = async (at: number): Promise<Floats> => {
    const piece = target.subarray(at, at + step);
    const bytes = new Uint8Array(piece.buffer, piece.byteOffset, piece.byteLength);
    await file.readInto(bytes, start + at * target.BYTES_PER_ELEMENT);
    return piece;
  };
  let next = read(0);
  for (let at = 0; at < target.length; at += step) {
    const piece = await next;
    next = read(at + step);
    yield piece;
  }
}

export async function openNpy(file: Bytes): Promise<TypedTable> {
  const header = await readHeader(file);
  const { type, itemBytes, rows, columns } = header;
  const field = { name: '', kind: 'number', isSingle: type === 'f2' || type === 'f4' } as const;
  const isReady = (type === 'f4' || type === 'f8') && !header.isBigEndian && !header.isByColumns;
  const step = Math.ceil(PIECE_BYTES / (columns * itemBytes));
  return {
    fields: Array.from({ length: columns }, () => field),
    rows,
    async *batches(): AsyncGenerator<Batch> {
      for (let first = 0; first < rows; first += step) {
        yield readBatch(file, header, first, Math.min(step, rows - first));
      }
    },
    readInto: isReady ? (target) => readInto(file, header.bytes.length, target) : undefined,
  };
}
