const STEPS = 16;
const LOWEST = -88;

let table: Float64Array | undefined;

/** e^x for x from −88 to 0, to a few ulps, and several times faster than `Math.exp`. */
export function expOfNegative(x: number): number {
  table ??= new Float64Array(1 - STEPS * LOWEST).map((_, step) => Math.exp(-step / STEPS));
  const step = (0.5 - STEPS * x) | 0;
  const r = x + step / STEPS;
  const tail = 1 / 24 + r * (1 / 120 + r * (1 / 720 + r * (1 / 5040)));
  return table[step] * (1 + r * (1 + r * (1 / 2 + r * (1 / 6 + r * tail))));
}
