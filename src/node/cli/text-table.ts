/** Sets columns two spaces apart. Those in `onLeft` are aligned left, and the others right. */
export function textTable(rows: string[][], onLeft: number[] = []): string {
  const widths = rows[0].map((_, d) =>
    rows.reduce((most, row) => Math.max(most, row[d].length), 0),
  );
  const padded = (cell: string, d: number): string =>
    onLeft.includes(d) ? cell.padEnd(widths[d]) : cell.padStart(widths[d]);
  return rows.map((row) => `${row.map(padded).join('  ').trimEnd()}\n`).join('');
}

/**
 * Formats values with equally many decimals. The largest gets at least `least` digits, and more if
 * the values are close: 1000.01 and 1000.02 are not both shown as 1000.
 */
export function numberColumn(values: readonly number[], least = 4): string[] {
  const finite = values.filter(Number.isFinite);
  const size = Math.max(...finite.map(Math.abs), 0) || 1;
  const spread = Math.max(...finite) - Math.min(...finite);
  const digits = Math.max(
    least,
    spread > 1e-9 * size ? 3 + Math.floor(Math.log10(size / spread)) : 0,
  );
  const decimals = Math.max(digits - 1 - Math.floor(Math.log10(size)), 0);
  return values.map((value) => {
    if (!Number.isFinite(value)) return '-';
    if (size < 1e-4 || size >= 1e15) return value.toExponential(digits - 1);
    return value.toFixed(decimals).replace(/^-(?=[0.]*$)/, '');
  });
}

export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

export function amount(number: number, noun: string): string {
  return `${number.toLocaleString('en-US')} ${noun}${number === 1 ? '' : 's'}`;
}

export function sizeOf(rows: number, noun: string, columns: number): string {
  return `${amount(rows, noun)} × ${amount(columns, noun === 'pixel' ? 'channel' : 'column')}`;
}
