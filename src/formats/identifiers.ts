import { namesIdentifier } from './names.js';
import type { FlatRows } from './rows.js';

/** A name such as `order number` is enough here, where the values are known to be all different. */
const NUMBERING = /(^|[^a-z])number$/i;

/** Fewer values may well be all different, or in order, by chance. */
const LEAST_ROWS = { named: 5, ordered: 12 } as const;

/** So many different values settle it. */
const MOST_ROWS = 100_000;

/** A table of a few rows in order would otherwise get a warning for each column. */
const MOST_WARNINGS = 3;

/** A column whose values so far are whole and all different. */
interface Suspect {
  readonly column: number;
  readonly values: Set<number>;
}

function isInOrder(values: number[]): boolean {
  const direction = Math.sign(values[1] - values[0]);
  return values.every((value, i) => i === 0 || Math.sign(value - values[i - 1]) === direction);
}

/** Watches the rows of a table for columns that only number them. */
export class IdentifierFinder {
  private suspects: Suspect[];

  constructor(private readonly names: readonly string[]) {
    // A lone column cannot be left out.
    this.suspects =
      names.length > 1 ? names.map((_, column) => ({ column, values: new Set() })) : [];
  }

  add({ data, columns }: FlatRows): void {
    this.suspects = this.suspects.filter(({ column, values }) => {
      for (let row = 0; row * columns < data.length && values.size < MOST_ROWS; row++) {
        const value = data[row * columns + column];
        if (Number.isNaN(value)) continue;
        if (!Number.isInteger(value) || values.has(value)) return false;
        values.add(value);
      }
      return true;
    });
  }

  get warnings(): string[] {
    const found = this.suspects.filter(({ column, values }) => {
      const name = this.names[column];
      if (namesIdentifier(name) || NUMBERING.test(name)) return values.size >= LEAST_ROWS.named;
      return values.size >= LEAST_ROWS.ordered && isInOrder([...values]);
    });
    return found.slice(0, MOST_WARNINGS).map(({ column }) => {
      const name = this.names[column];
      const item = /^[\p{L}_][\p{L}\d_.-]*$/u.test(name) ? name : 'and its name';
      return (
        `column ${name} looks like an identifier, but the fit counts it as a measurement. ` +
        `To leave it out, give --exclude ${item}.`
      );
    });
  }
}
