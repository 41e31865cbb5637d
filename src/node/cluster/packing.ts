/**
 * A message is JSON, and its arrays of floats follow as plain bytes, in an attachment. A request's
 * short arrays stay in its JSON, as base64 to keep their bits.
 */

/** Shorter arrays cost less as text than a worker's extra trip to Redis does. */
const LEAST_ATTACHED_BYTES = 4096;

/** No message of ours is deeper than this. */
const MOST_DEPTH = 8;

export interface Packed {
  readonly message: unknown;
  readonly attachment?: Buffer;
}

function mapEntries(value: object, change: (item: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map(change);
  const copy: Record<string, unknown> = { ...value };
  for (const key of Object.keys(copy)) copy[key] = change(copy[key]);
  return copy;
}

/** An attached array becomes the span of its bytes. */
export function pack(whole: object, leastAttachedBytes: number = LEAST_ATTACHED_BYTES): Packed {
  const attached: Buffer[] = [];
  let end = 0;
  function packed(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (!(value instanceof Float64Array)) return mapEntries(value, packed);
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    if (bytes.length < leastAttachedBytes) return { float64: bytes.toString('base64') };
    attached.push(bytes);
    end += bytes.length;
    return { float64: { start: end - bytes.length, end } };
  }
  const message = packed(whole);
  return attached.length === 0 ? { message } : { message, attachment: Buffer.concat(attached) };
}

function floatsOf(packed: unknown, attachment?: Buffer): Float64Array | null {
  const { start, end } = Object(packed) as { start?: number; end?: number };
  const bytes =
    typeof packed === 'string' ? Buffer.from(packed, 'base64') : attachment?.subarray(start, end);
  // A copy, since a Buffer need not be aligned.
  return bytes && bytes.length % 8 === 0 ? new Float64Array(new Uint8Array(bytes).buffer) : null;
}

/** The reverse of `pack`. What is no array of floats becomes null, which a schema then refuses. */
export function unpack({ message, attachment }: Packed): unknown {
  function unpacked(value: unknown, depth: number): unknown {
    if (typeof value !== 'object' || value === null || depth > MOST_DEPTH) return value;
    if ('float64' in value) return floatsOf(value.float64, attachment);
    return mapEntries(value, (item) => unpacked(item, depth + 1));
  }
  return unpacked(message, 1);
}

/** A reply is one run of bytes: a line of JSON, and then all its arrays. */
export function toBytes(whole: object): Buffer {
  const { message, attachment } = pack(whole, 0);
  const line = Buffer.from(`${JSON.stringify(message)}\n`);
  return attachment ? Buffer.concat([line, attachment]) : line;
}

/** The reverse of `toBytes`. What is no JSON becomes null, which a schema then refuses. */
export function fromBytes(bytes: Buffer): unknown {
  const end = bytes.indexOf('\n') + 1;
  try {
    const message: unknown = JSON.parse(bytes.toString('utf8', 0, end));
    return unpack({ message, attachment: bytes.subarray(end) });
  } catch {
    return null;
  }
}
