// Finds the messages of an Arrow file or stream, so that its batches can be decoded one at a time.
import { InputError } from '../../../core/errors.js';
import { check } from '../../damage.js';
import { type Bytes, endsWith, readPart } from '../table.js';
import { FlatTable } from './flat-table.js';

export const KINDS = { schema: 1, dictionary: 2, batch: 3 };

/** The slots of the tables in Arrow's File.fbs and Message.fbs. */
const FOOTER = { version: 0, schema: 1, dictionaries: 2, batches: 3 };
const MESSAGE = { kind: 1, header: 2, bodyLength: 3, metadata: 4 };
const CONTINUATION = -1;
/** The letters FEA1. */
const FEATHER_1 = 0x31414546;
const SIGNATURE = 'ARROW1';

export interface Message {
  readonly kind: number;
  readonly header: FlatTable;
  readonly start: number;
  readonly bodyStart: number;
  readonly end: number;
}

export interface Contents {
  readonly schema: FlatTable;
  readonly schemaMessage: Uint8Array;
  /** The dictionaries and the batches. Each batch comes after the dictionaries that it needs. */
  readonly messages: Message[];
}

async function int32At(file: Bytes, position: number): Promise<number> {
  return new DataView((await readPart(file, position, 4)).buffer).getInt32(0, true);
}

/** It is undefined at the end of a stream. */
async function messageAt(file: Bytes, start: number): Promise<Message | undefined> {
  if (start === file.size) return undefined;
  const metadataStart = start + ((await int32At(file, start)) === CONTINUATION ? 8 : 4);
  const length = await int32At(file, metadataStart - 4);
  if (length === 0) return undefined;
  const message = FlatTable.root(await readPart(file, metadataStart, length));
  message.tables(MESSAGE.metadata);
  const header = message.table(MESSAGE.header);
  const bodyStart = metadataStart + length;
  const end = bodyStart + message.integer(MESSAGE.bodyLength, 8);
  check(header && end >= bodyStart, 'its metadata is damaged');
  check(end <= file.size, 'it is cut short, or claims more than it holds');
  return { kind: message.integer(MESSAGE.kind, 1), header, start, bodyStart, end };
}

async function streamContents(file: Bytes): Promise<Contents> {
  const all: Message[] = [];
  for (let next = await messageAt(file, 0); next; next = await messageAt(file, next.end))
    all.push(next);
  const [first, ...messages] = all;
  check(first?.kind === KINDS.schema, 'it has no schema');
  return { schema: first.header, schemaMessage: await readPart(file, 0, first.end), messages };
}

/**
 * A file's schema is the one in its footer, since some writers garble the copy at its start. This
 * puts a message's table before the footer, and points it at that schema.
 */
function schemaMessageOf(footer: Uint8Array, version: number, schema: FlatTable): Uint8Array {
  const bytes = new Uint8Array(40 + footer.length);
  new Int32Array(bytes.buffer, 0, 3).set([CONTINUATION, 32 + footer.length, 16]);
  // The sizes of this list and of the table, and then the places of the version, kind and header.
  new Int16Array(bytes.buffer, 12, 5).set([10, 12, 8, 10, 4]);
  new Int32Array(bytes.buffer, 24, 3).set([
    12,
    12 + schema.position,
    version | (KINDS.schema << 16),
  ]);
  bytes.set(footer, 40);
  return bytes;
}

async function fileContents(file: Bytes): Promise<Contents> {
  check(await endsWith(file, SIGNATURE), 'it is cut short');
  const footerEnd = file.size - SIGNATURE.length - 4;
  const length = await int32At(file, footerEnd);
  const bytes = await readPart(file, footerEnd - length, length);
  const footer = FlatTable.root(bytes);
  const schema = footer.table(FOOTER.schema);
  check(schema, 'it has no schema');
  const messages: Message[] = [];
  for (const [slot, kind] of [
    [FOOTER.dictionaries, KINDS.dictionary],
    [FOOTER.batches, KINDS.batch],
  ]) {
    for (const [start] of footer.structures(slot, [8, 8, 8])) {
      const message = await messageAt(file, start);
      check(message?.kind === kind, 'its footer is damaged');
      messages.push(message);
    }
  }
  const schemaMessage = schemaMessageOf(bytes, footer.integer(FOOTER.version, 2), schema);
  return { schema, schemaMessage, messages };
}

export async function contentsOf(file: Bytes): Promise<Contents> {
  const start = await int32At(file, 0);
  if (start === FEATHER_1) {
    throw new InputError(
      `${file.name} is Feather of version 1. Save it again with Arrow, which writes version 2.`,
    );
  }
  return start === CONTINUATION ? streamContents(file) : fileContents(file);
}
