import { clean, readNumber } from './numbers.js';

/** The numbers of a row and of those below, but for a first column that has nothing above it. */
function besideCorner(cells: readonly string[], below: readonly string[][]): number[][] {
  const corner = cells[0] === '' ? 1 : 0;
  return [cells, ...below].map((row) =>
    row.slice(corner).map((cell) => readNumber(cell, cell.includes(',') ? ',' : '.')),
  );
}

export function isYear(value: number): boolean {
  return value % 1 === 0 && value >= 1900 && value <= 2100;
}

function isEvenlySpaced(values: number[]): boolean {
  const step = values[1] - values[0];
  const isInStep = (value: number, d: number): boolean =>
    Math.abs(value - values[0] - d * step) < 1e-6 * Math.abs(step);
  return values.length > 2 && values.every(isInStep);
}

/** Three or more years on end, which may reach far back. */
function isRunOfYears(values: number[]): boolean {
  return isEvenlySpaced(values) && Math.abs(values[1] - values[0]) === 1 && values.some(isYear);
}

/** Whether the cells are years in order, and no row below is like them. */
export function areYears(cells: readonly string[], below: readonly string[][]): boolean {
  const [values, ...rest] = besideCorner(cells, below);
  if (isRunOfYears(values)) return !rest.some(isRunOfYears);
  const steps = new Set(values.slice(1).map((value, d) => Math.sign(value - values[d])));
  const isInOrder = steps.has(1) !== steps.has(-1);
  return isInOrder && values.every(isYear) && !rest.some((row) => row.every(isYear));
}

/** Whether the cells could name columns: by their numbers, by years, or by a scale of wavelengths. */
export function countsColumns(cells: readonly string[], below: readonly string[][]): boolean {
  const [values, ...rest] = besideCorner(cells, below);
  if (values.length < 2) return false;
  if (values.every((value, d) => value === d) && !rest.flat().every(Number.isInteger)) return true;
  if (values.every(isYear) && !rest.some((row) => row.every(isYear))) return true;
  if (!isEvenlySpaced(values)) return false;
  if (values.length > 4 || isRunOfYears(values)) return !rest.some(isEvenlySpaced);
  return rest.length > 0 && !rest.flat().some((value) => value >= values[0]);
}

export function areWhole(cells: readonly string[]): boolean {
  return cells.every((cell) => /^\d+$/.test(clean(cell)));
}

/** Whether a column could be what a filter has left of the row numbers. */
export function areRising(cells: readonly string[]): boolean {
  const values = cells.map((cell) => Number(clean(cell)));
  return areWhole(cells) && values.every((value, row) => row === 0 || value > values[row - 1]);
}

/** Whether a column counts from 0, as in pandas, or from 1, as in R. */
export function countsRows(cells: readonly string[]): boolean {
  const first = clean(cells[0]) === '0' ? 0 : 1;
  return cells.every((cell, row) => clean(cell) === String(first + row));
}
