import type { Threads } from '../blocks.js';

/** Ordinary pages cannot share memory between threads. */
export const threads: Threads | undefined = undefined;
