// Puts the aligner's arrays in memory that every thread can reach.
import { pool } from '../../../cpu/threads/pool.js';
import type { DirectedCorpus, Side } from '../corpus/bitext.js';

export const allocate = (bytes: number): ArrayBufferLike => new SharedArrayBuffer(bytes);

/** Structured cloning copies any array that is not in shared memory, with all of its buffer. */
export function shared<Value>(value: Value): Value {
  if (ArrayBuffer.isView(value)) return pool.share(value as unknown as Float64Array) as Value;
  if (Array.isArray(value)) return value.map(shared) as Value;
  if (typeof value !== 'object' || value === null) return value;
  const copy = { ...value };
  for (const key in copy) copy[key] = shared(copy[key]);
  return copy;
}

const copies = new WeakMap<ArrayBufferView, ArrayBufferView>();

/** An array that is sent many times is copied once. If it changes, it must be shared from the start. */
export function sharedOnce<Values extends ArrayBufferView>(values: Values): Values {
  if (!copies.has(values)) copies.set(values, shared(values));
  return copies.get(values) as Values;
}

export function share<Text extends DirectedCorpus>(text: Text): Text {
  const bare = ({ words, tokens, starts }: Side): Side => ({
    // A thread needs only the number of words, which costs nothing to send.
    words: { length: words.length } as string[],
    tokens: sharedOnce(tokens),
    starts,
  });
  return shared({ ...text, given: bare(text.given), generated: bare(text.generated) });
}
