/** Replaces a pattern in code that GPU.js reads or wrote. Another version of GPU.js may not have it. */
export function patched(code: string, pattern: string | RegExp, replacement: string): string {
  const result = code.replace(pattern, replacement);
  if (result === code)
    throw new Error(`GPU.js's code lacks ${String(pattern)}. Use version 2.24.1`);
  return result;
}
