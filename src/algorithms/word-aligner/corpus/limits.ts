/** A pair with more tokens than this on either side is skipped. */
export const MAX_TOKENS = 1024;

/** The cells of a training corpus are numbered in 32 bits. */
export const MAX_CELLS = 2 ** 31 - 1;

/** A pair may weigh no more than this, because a GPU keeps its counts in float32. */
export const MAX_PAIR_WEIGHT = 1e12;
