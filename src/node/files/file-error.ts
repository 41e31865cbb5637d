import { getSystemErrorMap } from 'node:util';
import { InputError } from '../../index.js';

/** These errors mean a wrong path, which is bad usage. Others, such as a full disk, are not. */
const WRONG_PATH = ['ENOENT', 'ENOTDIR', 'EISDIR', 'EACCES', 'ENAMETOOLONG', 'ELOOP'];

/** A `catch` handler that puts the system's errors in words, after `failure`. */
export function fileError(failure: string): (error: NodeJS.ErrnoException) => never {
  return (error) => {
    const [code, words] = getSystemErrorMap().get(error.errno ?? 0) ?? [];
    if (!code) throw error;
    const message = `${failure}: ${words}.`;
    throw WRONG_PATH.includes(code) ? new InputError(message) : new Error(message);
  };
}
