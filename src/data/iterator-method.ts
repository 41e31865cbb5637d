/// <reference lib="es2018.asynciterable" preserve="true" />

/** The method that iterates over `value`, if it has one. */
export function iteratorMethod(
  value: unknown,
): (() => Iterator<unknown> | AsyncIterator<unknown>) | undefined {
  if (typeof value !== 'object' || value === null) return undefined;
  const iterable = value as Partial<Iterable<unknown> & AsyncIterable<unknown>>;
  return (iterable[Symbol.asyncIterator] ?? iterable[Symbol.iterator])?.bind(iterable);
}
