// A saved model comes as text, as the bytes of a file or parsed, and bare or as `--save` wraps it.

function bytesOf(saved: unknown): Uint8Array | undefined {
  if (saved instanceof ArrayBuffer) return new Uint8Array(saved);
  if (!ArrayBuffer.isView(saved)) return undefined;
  return new Uint8Array(saved.buffer, saved.byteOffset, saved.byteLength);
}

/** An aligner's bytes begin with a length, and then a brace in UTF-16. */
export function isPacked(saved: unknown): saved is Uint8Array | ArrayBuffer {
  const bytes = bytesOf(saved);
  return bytes?.[4] === 0x7b && bytes[5] === 0;
}

export function parsed(saved: unknown): unknown {
  if (isPacked(saved)) throw new Error('It is a WordAligner. Load it with WordAligner.load.');
  const bytes = bytesOf(saved);
  // PowerShell redirects `--json` into UTF-16.
  const text = bytes
    ? new TextDecoder(bytes[0] === 0xff ? 'utf-16' : 'utf-8').decode(bytes)
    : saved;
  if (typeof text === 'string') return JSON.parse(text.trim());
  // A model itself stands for what it would save.
  const { toJSON } = Object(text) as { toJSON?: unknown };
  return typeof toJSON === 'function' ? toJSON.call(text) : text;
}

/** The command line keeps the names and the scaling beside a model that knows of neither. */
export function unwrapped(json: unknown): { model: unknown; columns?: unknown; scaling?: unknown } {
  const fields = Object(json) as { format?: unknown; model: unknown };
  if (fields.format === 'gpu-em checkpoint') {
    throw new Error(
      'It is the checkpoint of an unfinished fit. Finish that with --resume and --save.',
    );
  }
  return fields.format === undefined && fields.model ? fields : { model: json };
}
