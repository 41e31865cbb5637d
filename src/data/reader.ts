import { count, InputError } from '../core/errors.js';
import { Codebook, isLevel, type Level } from '../core/levels.js';
import type { Task } from '../core/task.js';
import type { Warning } from '../core/types.js';
import { checkAbsentKeys } from './absent-keys.js';
import { type Convert, type Grid, readGrid } from './grid.js';
import { columnName, type Layout } from './layout.js';
import { type Fields, fromRecords, isRecordList, numericKeys, unknownKey } from './records.js';

/** What is known of the columns before any row is read. */
export interface Reading {
  /** The keys to take from records, or the names of other data's columns. */
  readonly columns?: readonly string[];
  /** A fitted model's layout, which overrules `columns`. */
  readonly layout?: Layout;
  /** Whether an empty cell is read as NaN, rather than refused. */
  readonly allowsGaps?: boolean;
  /** The names or indices of the columns whose cells are levels. */
  readonly categorical?: readonly (string | number)[];
  /** Told of keys that no record has. */
  readonly warn?: (warning: Warning) => void;
}

/** For each column, the levels that are not numbers. The rows hold their codes. */
export type CodedLevels = readonly (readonly Level[])[];

/** The columns of an upload or a cluster. */
export interface HeldColumns {
  readonly columns: number;
  readonly columnNames?: readonly string[];
  readonly levels?: CodedLevels;
  /** Whether those names are the keys of records, which a fit takes over. */
  isKeyed(): boolean;
}

export function namelessModel(): InputError {
  return new InputError(
    'A row is an object, but the model has no names for its columns. Pass arrays, or fit it on ' +
      'records or with the option columns.',
  );
}

/** Turns data of any form in memory into numbers. One reader serves all the chunks of a stream. */
export class Reader {
  /** Unless they were given, the first records decide them. */
  names?: readonly string[];
  private readonly infersNames: boolean;
  /** A stream is read many times, but searched for keys once. */
  private searchedRows = 0;
  private readonly codebooks: Codebook[] = [];

  constructor(readonly reading: Reading = {}) {
    const { layout, columns } = reading;
    this.names = layout ? layout.names : columns;
    this.infersNames = !layout && !columns;
  }

  async read(input: unknown, task: Task, firstRow = 0): Promise<Grid> {
    if (!isRecordList(input)) {
      const grid = await readGrid(input, task, this.converter());
      // The command line reads its files into codes itself.
      this.learn((input as { codedLevels?: CodedLevels }).codedLevels);
      this.checkWidth(grid.columns);
      return grid;
    }
    if (this.infersNames && firstRow >= this.searchedRows) {
      this.takeKeys(await numericKeys(input, task, this.categoricalKeys()));
      if (firstRow === 0) this.checkIndices(Object.keys(input[0] as Fields));
      this.searchedRows = firstRow + input.length;
    }
    if (!this.names) throw namelessModel();
    const { allowsGaps, warn } = this.reading;
    const grid = await fromRecords(input, this.names, task, allowsGaps, this.converter());
    if (allowsGaps) checkAbsentKeys(input as Fields[], this.names, warn);
    return grid;
  }

  codebookOf(column: number): Codebook {
    return (this.codebooks[column] ??= new Codebook());
  }

  /** What it has read so far. */
  get levels(): CodedLevels | undefined {
    const { codebooks } = this;
    return codebooks.length > 0 ? Array.from(codebooks, (one) => one?.levels ?? []) : undefined;
  }

  /** Where the wanted columns lie among some that were read before, unless they are just those. */
  pick(held: HeldColumns): number[] | undefined {
    const { columnNames, levels } = held;
    if (this.infersNames && held.isKeyed()) {
      const keys = this.categoricalKeys();
      this.names = columnNames?.filter(
        (name, d) => !levels?.[d]?.length || keys.indexOf(name) >= 0,
      );
    }
    const picked = this.placesIn(held);
    const own = levels && picked ? picked.map((d) => levels[d] ?? []) : levels;
    const stray = own?.findIndex(({ length }, d) => length > 0 && !this.isCategorical(d)) ?? -1;
    if (stray >= 0) {
      throw new InputError(
        `Column ${columnName(this, stray)} holds categories. Name it in a mixture's categorical, or leave it out.`,
      );
    }
    this.learn(own);
    return picked;
  }

  private isCategorical(d: number): boolean {
    const { categorical = [], layout } = this.reading;
    if (layout) return layout.categories?.some(({ column }) => column === d) ?? false;
    return categorical.some((given) => given === d || given === this.names?.[d]);
  }

  private categoricalKeys(): string[] {
    return (this.reading.categorical ?? []).filter((given) => typeof given === 'string');
  }

  private learn(levels: CodedLevels = []): void {
    levels.forEach((own, d) => {
      for (const level of own) this.codebookOf(d).code(level);
    });
  }

  private converter(): Convert | undefined {
    const { allowsGaps, categorical, layout } = this.reading;
    if (!allowsGaps && !categorical && !layout?.categories) return undefined;
    const isCategorical: boolean[] = [];
    return (cell, d) => {
      if (!isLevel(cell)) return allowsGaps ? (cell ?? NaN) : cell;
      isCategorical[d] ??= this.isCategorical(d);
      return isCategorical[d] ? this.codebookOf(d).code(cell) : cell;
    };
  }

  private placesIn({ columns, columnNames }: HeldColumns): number[] | undefined {
    const { names } = this;
    if (!names || !columnNames) {
      this.checkWidth(columns);
      return;
    }
    if (names.length === columns && names.every((name, d) => name === columnNames[d])) return;
    return names.map((name) => {
      if (columnNames.indexOf(name) < 0) throw unknownKey('row', name, columnNames);
      return columnNames.indexOf(name);
    });
  }

  private takeKeys(keys: string[]): void {
    const names = (this.names ??= keys);
    if (names.length === 0) {
      throw new InputError(
        'No key of the records holds a number. If numbers are written as text, convert them with Number().',
      );
    }
    const late = keys.find((key) => names.indexOf(key) < 0);
    if (late === undefined) return;
    throw new InputError(
      `The key ${JSON.stringify(late)} holds numbers, but held none in the first chunk. ` +
        'Name the keys to use in the option columns.',
    );
  }

  /** Keys without numbers are left out, so an index could come to mean another key. */
  private checkIndices(keys: readonly string[]): void {
    const moved = this.reading.categorical?.find(
      (given) => typeof given === 'number' && keys[given] !== this.names?.[given],
    );
    if (moved === undefined) return;
    throw new InputError(
      `categorical has the index ${moved}, but only some of the records' keys are columns. ` +
        'Give the name of the key, or list the keys in columns.',
    );
  }

  /** A fitted model has a message of its own for this. */
  private checkWidth(width: number): void {
    const { names, reading } = this;
    if (reading.layout || !names || names.length === width) return;
    throw new InputError(
      `The data has ${count(width, 'column')}, but ${count(names.length, 'name')} for them. ` +
        'Give one name for each column. Only from records does columns choose some.',
    );
  }
}
