/** The data, an option or a saved model is wrong. The message says where, and what to do. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

/** A back end is missing, was lost, or ran out of memory. */
export class BackendError extends Error {
  override readonly name = 'BackendError';
}

/** A model was used before it was fitted or loaded. */
export class NotFittedError extends Error {
  override readonly name = 'NotFittedError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A short rendering of a wrong value, for an error message. */
export function describe(value: unknown): string {
  if (typeof value === 'string') return `the string ${JSON.stringify(value.slice(0, 40))}`;
  if (Array.isArray(value) && value.length === 0) return 'an empty array';
  if (Array.isArray(value) || ArrayBuffer.isView(value)) return 'an array';
  if (typeof value === 'function') return 'a function';
  if (typeof value === 'bigint') return 'a BigInt';
  if (typeof value === 'object' && value !== null) return 'an object';
  return String(value as number | boolean | symbol | null | undefined);
}

/** "1 row", "2 rows". */
export function count(amount: number, noun: string): string {
  return `${amount} ${noun}${amount === 1 ? '' : 's'}`;
}
