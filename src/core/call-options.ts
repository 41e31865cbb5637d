import { isList } from './arrays.js';
import { type Entries, optional, type Schema, satisfying } from './schema.js';
import type { CallOptions, FitOptions, WeightedOptions } from './types.js';

function callback<Callback>(): Schema<Callback | undefined> {
  return optional(satisfying<Callback>((value) => typeof value === 'function', 'a function'));
}

export function callEntries(): Entries<CallOptions> {
  const isSignal = (value: unknown): boolean =>
    typeof (value as Partial<AbortSignal> | null)?.aborted === 'boolean';
  return { signal: optional(satisfying(isSignal, "an AbortController's signal")) };
}

export function weightedEntries(): Entries<WeightedOptions> {
  const sampleWeight = optional(satisfying<ArrayLike<number>>(isList, 'an array of numbers'));
  return { sampleWeight, ...callEntries() };
}

export function fitEntries<Parameters>(): Entries<FitOptions<Parameters>> {
  return { ...weightedEntries(), onProgress: callback(), onWarning: callback() };
}
