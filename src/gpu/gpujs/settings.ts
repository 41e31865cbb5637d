import type { Launch } from '../runtime/driver.js';

/** The settings that every kernel is built with. */
export function commonSettings({ constants }: Launch): object {
  const constantTypes: Record<string, string> = {};
  // Otherwise indices are computed in float32: slowly, and wrongly past 2²⁴.
  for (const name of Object.keys(constants)) constantTypes[name] = 'Integer';
  return {
    constants,
    constantTypes,
    // The kernel's own output is a token: each launch lends it the real one.
    output: [1, 1, 1],
    pipeline: true,
    // One program then serves any number of rows.
    dynamicOutput: true,
    dynamicArguments: true,
  };
}
