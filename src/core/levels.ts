import { LIMITS } from './limits.js';

/** One value of a categorical column. */
export type Level = string | number | boolean;

export function isLevel(value: unknown): value is Level {
  return typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);
}

/** The number that stands for a level in a table: that which it spells, or else a 52-bit hash of its text. */
export function codeOf(level: Level): number {
  const text = String(level);
  const spelled = Number(text);
  if (String(spelled) === text && Math.abs(spelled) <= LIMITS.magnitude) return spelled;
  let [low, high] = [1, 2];
  for (let at = 0; at <= text.length; at++) {
    // Each half stirs the other, and so does the length.
    low = Math.imul(
      low ^ (high >>> 13) ^ (at < text.length ? text.charCodeAt(at) : at),
      0x9e3779b1,
    );
    high = Math.imul(high ^ low ^ (low >>> 15), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}

/** The levels of one column that are not numbers. Their codes are the same in every batch and on every machine. */
export class Codebook {
  private readonly codes = new Map<Level, number>();

  /** Past the limit on columns, a fit refuses the levels, and no more need be kept. */
  code(level: Level): number {
    let code = this.codes.get(level);
    if (code === undefined) {
      code = codeOf(level);
      if (this.codes.size <= LIMITS.columns) this.codes.set(level, code);
    }
    return code;
  }

  get levels(): Level[] {
    return Array.from(this.codes.keys());
  }

  /** The levels that have these codes. */
  decode(codes: readonly number[]): Level[] {
    const known = new Map<number, Level>();
    this.codes.forEach((code, level) => {
      if (!known.has(code)) known.set(code, level);
    });
    return codes.map((code) => known.get(code) ?? code);
  }
}
