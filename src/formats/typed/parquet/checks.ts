// hyparquet trusts every count that it reads, and a damaged one would fill the memory.
import type {
  ColumnMetaData,
  Compressors,
  DataReader,
  FileMetaData,
  PageHeader,
  SchemaTree,
} from 'hyparquet';
import { parquetHeader } from 'hyparquet/src/column.js';
import { decompressPage } from 'hyparquet/src/datapage.js';
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from 'hyparquet/src/schema.js';
import { readVarInt } from 'hyparquet/src/thrift.js';
import { check } from '../../damage.js';

const DAMAGED = 'a page claims more than it holds';
/** Writers pad a page's last run of packed values, some of them to a block of hundreds. */
const MOST_PADDING = 2 ** 12;

/** The part of the file that holds one column of one row group. */
export function rangeOf(chunk: ColumnMetaData): { start: number; length: number } {
  const start = Number(chunk.dictionary_page_offset || chunk.data_page_offset);
  return { start, length: Number(chunk.total_compressed_size) };
}

export function checkFooter(
  { num_rows: rows, row_groups: groups }: FileMetaData,
  size: number,
): void {
  const claims = 'its footer claims more than it holds';
  check(groups.reduce((sum, group) => sum + group.num_rows, 0n) === rows, claims);
  for (const group of groups) {
    for (const { meta_data: chunk } of group.columns) {
      check(chunk && group.num_rows >= 0 && chunk.num_values >= group.num_rows, claims);
      const { start, length } = rangeOf(chunk);
      check(start >= 0 && length >= 0 && start + length <= size, claims);
    }
  }
}

function readerOf(bytes: Uint8Array): DataReader {
  return { view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length), offset: 0 };
}

/** Checks that no run, of a repeated value or of packed ones, is longer than its page. */
function checkRuns(bytes: Uint8Array, bitWidth: number, values: number): void {
  const reader = readerOf(bytes);
  for (let seen = 0; seen < values && reader.offset < bytes.length; ) {
    const header = readVarInt(reader) >>> 0;
    const [isPacked, count] = [header % 2 === 1, header >>> 1];
    reader.offset += isPacked ? count * bitWidth : Math.ceil(bitWidth / 8);
    seen += isPacked ? 8 * count : count;
    check(seen <= values + MOST_PADDING, DAMAGED);
  }
}

/** A data page has repetition levels, definition levels and values. Each may be in runs. */
function checkDataPage(
  header: PageHeader,
  stored: Uint8Array,
  path: SchemaTree[],
  expand: (bytes: Uint8Array, length: number) => Uint8Array,
): void {
  const { data_page_header: first, data_page_header_v2: second } = header;
  const own = first ?? second;
  check(own, DAMAGED);
  let page = first ? expand(stored, header.uncompressed_page_size) : stored;
  for (const [most, given] of [
    [getMaxRepetitionLevel(path), second?.repetition_levels_byte_length],
    [getMaxDefinitionLevel(path), second?.definition_levels_byte_length],
  ]) {
    if (!most) continue;
    // In version 1, the levels come after their length.
    const [start, length] =
      given === undefined ? [4, readerOf(page).view.getUint32(0, true)] : [0, given];
    check(length >= 0 && start + length <= page.length, DAMAGED);
    checkRuns(page.subarray(start, start + length), 32 - Math.clz32(most), own.num_values);
    page = page.subarray(start + length);
  }
  if (own.encoding !== 'RLE' && !own.encoding.endsWith('DICTIONARY')) return;
  const levelBytes = stored.length - page.length;
  if (second?.is_compressed && page.length > 0)
    page = expand(page, header.uncompressed_page_size - levelBytes);
  if (own.encoding === 'RLE') checkRuns(page.subarray(4), 1, own.num_values);
  else if (page[0] > 0 || second) checkRuns(page.subarray(1), page[0], own.num_values);
}

/** Walks the pages of a column chunk. `path` leads from the schema's root to that column. */
export function checkPages(
  bytes: Uint8Array,
  chunk: ColumnMetaData,
  path: SchemaTree[],
  compressors: Compressors,
): void {
  const expand = (stored: Uint8Array, length: number): Uint8Array =>
    decompressPage(stored, length, chunk.codec, compressors);
  const reader = readerOf(bytes);
  let values = 0;
  while (reader.offset < bytes.length - 1) {
    const header = parquetHeader(reader);
    const { compressed_page_size: size, dictionary_page_header: dictionary } = header;
    check(size >= 0 && reader.offset + size <= bytes.length, DAMAGED);
    const stored = bytes.subarray(reader.offset, (reader.offset += size));
    if (header.type === 'DICTIONARY_PAGE') {
      check(dictionary && dictionary.num_values <= 8 * header.uncompressed_page_size, DAMAGED);
      continue;
    }
    const count = (header.data_page_header ?? header.data_page_header_v2)?.num_values ?? -1;
    values += count;
    check(count >= 0 && values <= chunk.num_values, DAMAGED);
    checkDataPage(header, stored, path, expand);
  }
  check(values === Number(chunk.num_values), 'a column claims more than it holds');
}
