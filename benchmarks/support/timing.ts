import { PACE } from './settings.js';

/** A fit this long has warmed itself up in its first iteration, and is not repeated. */
const LONG_FIT = 1500;

export const median = (values) => values.toSorted((a, b) => a - b)[Math.floor(values.length / 2)];

/** From the times at which iterations ended: the mean iteration and each one, but for the first. */
export function iterationTimes(ends) {
  const steps = ends.slice(1).map((end, i) => end - ends[i]);
  return { ms: (ends.at(-1) - ends[0]) / steps.length, steps };
}

/** Repeats `fit`, which returns its own `ms`. Returns its last result, with the median after a warm-up. */
export async function measure(fit, { warmUp, timed } = PACE) {
  let started = performance.now();
  const elapsed = () => performance.now() - started;
  let result = await fit();
  if (elapsed() > LONG_FIT && result.steps && median(result.steps) > 100) {
    return { ...result, ms: median(result.steps) };
  }
  // The first fit may have gone on compiling, with the device at rest.
  started = performance.now();
  while (elapsed() < warmUp) await fit();
  const times = [];
  for (started = performance.now(); times.length < 3 || elapsed() < timed; times.push(result.ms)) {
    result = await fit();
  }
  return { ...result, ms: median(times) };
}

/** Runs `work`, and adds its time to what it returns. */
export async function clocked(work) {
  const started = performance.now();
  const result = await work();
  return { ...result, ms: performance.now() - started };
}
