// How the decoders of tables and pictures report a damaged file.
import { InputError, messageOf } from '../core/errors.js';

class Fault extends Error {}

/** Throws a reason, which `blamed` later turns into a message. */
export function check(condition: unknown, fault: string): asserts condition {
  if (!condition) throw new Fault(fault);
}

/** A library's own complaint may help a search. Where it merely stumbled, its words mean nothing. */
function damageOf(error: unknown): string {
  const hasStumbled = error instanceof TypeError || error instanceof RangeError;
  return hasStumbled ? 'it is damaged' : `it is damaged or unusual (${messageOf(error)})`;
}

/** Any failure of a decoder, as an error that names the file. */
export function blamed(error: unknown, file: string, format: string): Error {
  if (error instanceof Error && error.name === 'InputError') return error;
  const fault = error instanceof Fault ? error.message : damageOf(error);
  return new InputError(`Cannot read ${file} as ${format}: ${fault}. Copy or export it again.`);
}
