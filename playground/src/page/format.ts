export function counted(amount: number, noun: string): string {
  return `${amount.toLocaleString('en')} ${noun}${amount === 1 ? '' : 's'}`;
}

export function duration(milliseconds: number): string {
  if (milliseconds >= 1000) return `${(milliseconds / 1000).toFixed(2)}\u00a0s`;
  return `${milliseconds.toFixed(milliseconds < 10 ? 1 : 0)}\u00a0ms`;
}

export function figure(value: number, maximumSignificantDigits = 5): string {
  const size = Math.abs(value);
  const isExtreme = size >= 1e15 || (size > 0 && size < 1e-4);
  const notation = isExtreme ? 'scientific' : size < 1e6 ? 'standard' : 'compact';
  return value.toLocaleString('en', { notation, maximumSignificantDigits });
}

/** A share that is not none or all never looks as if it were. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return '<1%';
  return share < 1 && share >= 0.995 ? '>99%' : `${Math.round(100 * share)}%`;
}

export function listOf(items: readonly string[]): string {
  return new Intl.ListFormat('en-GB').format(items);
}

/** A name for the files that are made from this data. */
export function stemOf(name: string): string {
  const stem = name.replace(/\.\w+(\.gz)?$/i, '').replace(/[^\p{L}\p{N}]+/gu, '-');
  return stem.replace(/^-|-$/g, '').slice(0, 60).toLowerCase() || 'data';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
