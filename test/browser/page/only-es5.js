// After only-es2015.js, deletes ES2015's built-ins too. Syntax needs Symbol and the iterators.
{
  const added = [
    [window, 'Promise Map Set WeakMap WeakSet Proxy Reflect MessageChannel'],
    [Object, 'assign is'],
    [Array, 'from of'],
    [Array.prototype, 'fill find findIndex copyWithin'],
    [Object.getPrototypeOf(Int8Array), 'from of'],
    [Object.getPrototypeOf(Int8Array.prototype), 'fill map filter slice sort reduce some every'],
    [Object.getPrototypeOf(Int8Array.prototype), 'forEach indexOf find findIndex join reverse'],
    [String.prototype, 'includes startsWith endsWith repeat codePointAt'],
    [Number, 'isFinite isInteger isNaN isSafeInteger'],
    [Math, 'fround hypot imul log2 log10 log1p expm1 sign trunc clz32 cbrt'],
  ];
  for (const [owner, names] of added) for (const name of names.split(' ')) delete owner[name];
}
