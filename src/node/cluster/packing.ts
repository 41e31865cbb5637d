/**
 * A message is JSON, with arrays of floats as base64 to keep their bits. BullMQ copies that text
 * several times through Lua, so long arrays go beside it as plain bytes, in an attachment.
 */

/** Shorter arrays cost less as text than the extra trip to Redis does. */
const LEAST_ATTACHED_BYTES = 32_768;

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

/** An attached array becomes the span of its bytes. The message says whether it has any. */
export function pack(whole: object): Packed {
  const attached: Buffer[] = [];
  let end = 0;
  function packed(value: unknown): unknown {
    if (typeof value !== 'object' || value === null) return value;
    if (!(value instanceof Float64Array)) return mapEntries(value, packed);
    const bytes = Buffer.from(value.buffer, value.byteOffset, value.byteLength);
    if (bytes.length < LEAST_ATTACHED_BYTES) return { float64: bytes.toString('base64') };
    attached.push(bytes);
    end += bytes.length;
    return { float64: { start: end - bytes.length, end } };
  }
  const message = packed(whole) as object;
  if (attached.length === 0) return { message };
  return { message: { ...message, isAttached: true }, attachment: Buffer.concat(attached) };
}

export function hasAttachment(message: unknown): boolean {
  return 'isAttached' in Object(message);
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
  if (!hasAttachment(message)) return unpacked(message, 1);
  const { isAttached: _, ...rest } = message as { isAttached: unknown };
  return unpacked(rest, 1);
}
