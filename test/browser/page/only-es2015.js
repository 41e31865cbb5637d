// Deletes the built-ins that came after ES2015, and web APIs as young.
{
  const listMethods = 'at includes findLast findLastIndex toReversed toSorted with';
  const later = [
    [Object, 'entries values fromEntries getOwnPropertyDescriptors groupBy hasOwn'],
    [Array, 'fromAsync'],
    [Array.prototype, `${listMethods} flat flatMap toSpliced`],
    [Object.getPrototypeOf(Int8Array.prototype), listMethods],
    [String.prototype, 'at padStart padEnd trimStart trimEnd matchAll replaceAll'],
    [String.prototype, 'isWellFormed toWellFormed'],
    [ArrayBuffer.prototype, 'resize transfer transferToFixedLength'],
    [Math, 'f16round sumPrecise'],
    [Map, 'groupBy'],
    [Set.prototype, 'union intersection difference symmetricDifference isSubsetOf isSupersetOf'],
    [Iterator.prototype, 'map filter take drop flatMap reduce toArray forEach some every find'],
    [Promise, 'allSettled any try withResolvers'],
    [Promise.prototype, 'finally'],
    [window, 'globalThis BigInt BigInt64Array BigUint64Array Float16Array Iterator Atomics'],
    [window, 'SharedArrayBuffer WeakRef FinalizationRegistry AggregateError WebAssembly'],
    [window, 'queueMicrotask structuredClone OffscreenCanvas TextEncoder TextDecoder'],
  ];
  for (const [owner, names] of later) for (const name of names.split(' ')) delete owner[name];
}
