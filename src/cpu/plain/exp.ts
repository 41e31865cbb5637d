const STEPS = 64;
const LOWEST = -88;

let powers: Float64Array | undefined;

/** What `expOfNegative` looks up. A loop fetches it once. */
export function expTable(): Float64Array {
  powers ??= new Float64Array(1 - STEPS * LOWEST).map((_, step) => Math.exp(-step / STEPS));
  return powers;
}

/** e^x for x from −88 to 0, to a few ulps, and several times faster than `Math.exp`. */
export function expOfNegative(x: number, table: Float64Array): number {
  const step = (0.5 - STEPS * x) | 0;
  const r = x + step / STEPS;
  const square = r * r;
  return table[step] * (1 + r + square * (1 / 2 + r * (1 / 6) + square * (1 / 24 + r * (1 / 120))));
}
