import Papa from 'papaparse';

export interface Column {
  readonly name: string;
  /** NaN where a cell holds no number. */
  readonly values: number[];
}

function toNumber(cell: string | undefined): number {
  return cell?.trim() ? Number(cell) : Number.NaN;
}

/** The columns of a CSV file that are mostly numbers. It may have a header, or none. */
export async function readColumns(file: File): Promise<Column[]> {
  const { data } = Papa.parse<string[]>(await file.text(), { skipEmptyLines: 'greedy' });
  const [first = []] = data;
  const numeric = first.flatMap((heading, i) => {
    const values = data.map((row) => toNumber(row[i]));
    const numbers = values.filter(Number.isFinite).length;
    return 2 * numbers >= values.length ? [{ heading: heading.trim(), values, i }] : [];
  });
  if (numeric.length < 2) throw new Error(`${file.name} needs at least two columns of numbers.`);
  const hasHeader = numeric.some(({ heading, values }) => heading && Number.isNaN(values[0]));
  return numeric.map(({ heading, values, i }) => ({
    name: (hasHeader && heading) || `Column ${i + 1}`,
    values: values.slice(hasHeader ? 1 : 0),
  }));
}
