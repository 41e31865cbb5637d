import { InputError } from '../core/errors.js';
import { Codebook } from '../core/levels.js';
import { LIMITS } from '../core/limits.js';
import { chooseColumns, isResult, matchColumns, namesIdentifier } from './names.js';
import type { FlatRows } from './rows.js';
import { listed } from './wording.js';

/** A column of a table in any format. */
export interface Column {
  readonly name: string;
  /** An index holds the row numbers of pandas or R. A list is one of numbers, equally long in each row. */
  readonly kind: 'number' | 'index' | 'list' | 'text' | 'empty';
  /** How many numbers a list has. */
  readonly length?: number;
  /** What the summary calls it when it is left out, if its kind does not say. */
  readonly note?: string;
  /** A warning for when the default leaves it out. */
  readonly warning?: string;
  /** Whether its numbers only tell the rows apart. */
  readonly isIdentifier?: boolean;
}

export interface ColumnOptions {
  /** The user's choice: names, numbers from 1, and ranges. */
  readonly columns?: readonly string[];
  /** The columns to leave out, given in the same way. */
  readonly exclude?: readonly string[];
  /** A model's columns, to be found by name. */
  readonly needs?: readonly string[];
  /** The columns of categories, given in the same way. They are used whatever else is. */
  readonly categorical?: readonly string[];
  /** The places of a model's categorical columns among its own. */
  readonly categoricalAt?: readonly number[];
  /** The column of the rows' weights. */
  readonly sampleWeight?: string;
}

/** What a format knows of its table before any column is chosen. */
export interface Schema {
  readonly file: string;
  readonly columns: readonly Column[];
  /** Whether the names are the file's own. If not, a model's columns may go by their order. */
  readonly isNamed: boolean;
  /** Which is the default in a table that has both lists and measurements. */
  readonly prefers: 'lists' | 'numbers';
}

/** One number of each row: a column, or one item of a column of lists. */
export interface Feature {
  readonly name: string;
  readonly column: number;
  readonly item?: number;
  /** Only for a column of categories, whose numbers are codes. */
  readonly codebook?: Codebook;
}

/** The columns that a model is to read, and what the user should hear of the others. */
export interface Selection {
  readonly features: readonly Feature[];
  readonly weights?: Feature;
  readonly omissions: readonly string[];
  readonly warnings: readonly string[];
}

/** A table may have a footnote in each of its columns, and the summary lists them all. */
const MOST_WARNINGS = 3;

const NOTES = {
  number: 'beside an embedding',
  index: 'row numbers',
  list: 'lists',
  text: 'text',
  empty: 'empty',
};

/**
 * A column of lists, from the lengths of its first ones. An empty list is a missing cell. If most
 * of the rest are equally long, they are an embedding, and the others are errors.
 */
export function listColumn(name: string, sampled: readonly number[]): Column {
  const lengths = sampled.filter((length) => length > 0).sort((a, b) => a - b);
  if (lengths.length === 0) return { name, kind: 'empty' };
  const length = lengths[lengths.length >> 1];
  const others = lengths.filter((one) => one !== length);
  if (2 * others.length < lengths.length) return { name, kind: 'list', length };
  const warning = `${name} is left out, since it holds lists of ${length} numbers and of ${others[0]}.`;
  return { name, kind: 'text', note: 'lists of unequal length', warning };
}

function featuresOf({ columns }: Schema, column: number): Feature[] {
  const { name, kind, length = 0 } = columns[column];
  if (kind !== 'list') return [{ name, column }];
  return Array.from({ length }, (_, item) => ({ name: `${name}[${item}]`, column, item }));
}

function namesOf(named: readonly { name: string }[]): string[] {
  return named.map(({ name }) => name);
}

function checkCount({ file, columns }: Schema, chosen: readonly number[]): void {
  const numbers = chosen.reduce((sum, d) => sum + (columns[d].length ?? 1), 0);
  if (numbers === 0) throw new InputError('--exclude leaves none of --columns.');
  if (numbers > LIMITS.columns) {
    throw new InputError(
      `${file} has ${numbers} numeric columns. Choose up to ${LIMITS.columns} with --columns.`,
    );
  }
}

/** A model's features, unless the table has no names to find them by. */
function neededFeatures(schema: Schema, needs: readonly string[]): Feature[] | undefined {
  const all = schema.columns.flatMap(({ length = 1 }, d) =>
    length > LIMITS.columns ? [] : featuresOf(schema, d),
  );
  const names = namesOf(all);
  if (!schema.isNamed && !needs.every((name) => names.includes(name))) return undefined;
  return matchColumns(schema.file, needs, names).map((at) => all[at]);
}

/** Takes an embedding alone, or else the numeric columns. It warns if the other could be meant. */
function defaultColumns(schema: Schema, free: number[]): { chosen: number[]; warnings: string[] } {
  const { file, columns, prefers } = schema;
  const numbers = free.filter((d) => columns[d].kind === 'number');
  const lists = free.filter((d) => columns[d].kind === 'list');
  const measured = numbers.map((d) => columns[d]).filter(({ isIdentifier }) => !isIdentifier);
  if (lists.length === 0) return { chosen: numbers, warnings: [] };
  const names = namesOf(lists.map((d) => columns[d]));
  if (measured.length > 0 && prefers === 'numbers') {
    const warning =
      `the lists of numbers in ${listed(names)} are left out, since there are other numeric ` +
      `columns. To use them, give --columns ${names[0]}.`;
    return { chosen: numbers, warnings: [warning] };
  }
  if (lists.length > 1) {
    throw new InputError(
      `${file} has lists of numbers in ${listed(names)}. Choose among them with --columns.`,
    );
  }
  const warning =
    `only the lists in ${names[0]} are used, and not ${listed(namesOf(measured))}. Choose with ` +
    `--columns ${names[0]} or --exclude ${names[0]}.`;
  return { chosen: lists, warnings: measured.length > 0 ? [warning] : [] };
}

function selectFeatures(schema: Schema, options: ColumnOptions, categorical: number[]): Selection {
  const { file, columns } = schema;
  const names = namesOf(columns);
  const find = (list: readonly string[] = []): number[] => chooseColumns(file, list, names);
  const excluded = new Set(find(options.exclude));
  const both = categorical.find((d) => excluded.has(d));
  if (both !== undefined)
    throw new InputError(`--exclude and --categorical both name ${names[both]}.`);
  const [weights] = find(options.sampleWeight ? [options.sampleWeight] : []).map((d) => {
    if (columns[d].kind !== 'list') return { name: names[d], column: d };
    throw new InputError(`--sample-weight needs one number a row, but ${names[d]} holds lists.`);
  });
  const selection = (chosen: number[]): Selection => {
    checkCount(schema, chosen);
    const features = chosen.flatMap((d) => featuresOf(schema, d));
    return { features, weights, omissions: [], warnings: [] };
  };

  if (options.columns) {
    const named = find(options.columns).filter((d) => !excluded.has(d));
    return selection([...new Set([...named, ...categorical])]);
  }
  const needed = options.needs && neededFeatures(schema, options.needs);
  if (needed) {
    const added = categorical.find((d) => needed.every(({ column }) => column !== d));
    if (added !== undefined) {
      throw new InputError(
        `The saved model decides the columns, so --categorical cannot add ${names[added]}. Leave out one of the two.`,
      );
    }
    const clash = needed.find(({ column }) => excluded.has(column));
    if (!clash) return { features: needed, weights, omissions: [], warnings: [] };
    throw new InputError(`The model needs ${clash.name}, so --exclude cannot leave it out.`);
  }

  const offered = [...names.keys()].filter((d) => d !== weights?.column && !excluded.has(d));
  const free = offered.filter((d) => !isResult(names, d) && !categorical.includes(d));
  const { chosen: numeric, warnings } = defaultColumns(schema, free);
  const chosen = [...numeric, ...categorical].sort((a, b) => a - b);
  const used = new Set(chosen);
  const unused = offered.filter((d) => !used.has(d));
  const omissions = unused.map((d) => {
    const { name, kind, note = NOTES[kind] } = columns[d];
    return `${name} (${isResult(names, d) ? 'from --out' : note})`;
  });
  if (chosen.length === 0) {
    throw new InputError(
      `${file} has no numeric column to use. Left out: ${listed(omissions) || 'all'}.`,
    );
  }
  const [only] = chosen.map((d) => columns[d]);
  if (chosen.length === 1 && only.isIdentifier && namesIdentifier(only.name)) {
    warnings.push(
      `only ${only.name} is used, which seems to be an identifier. If ` +
        'that is meant, name it in --columns.',
    );
  }
  warnings.push(...unused.flatMap((d) => columns[d].warning ?? []).slice(0, MOST_WARNINGS));
  return { ...selection(chosen), omissions, warnings };
}

/** Applies the flags that choose columns, and a model's needs, or else the default. */
export function selectColumns(schema: Schema, options: ColumnOptions): Selection {
  const { file, columns } = schema;
  const categorical = chooseColumns(file, options.categorical ?? [], namesOf(columns));
  const selection = selectFeatures(schema, options, categorical);
  const features = selection.features.map((feature, at) => {
    const { column, item } = feature;
    if (!categorical.includes(column) && !options.categoricalAt?.includes(at)) return feature;
    if (item === undefined) return { ...feature, codebook: new Codebook() };
    throw new InputError(
      `--categorical needs one value a row, but ${columns[column].name} holds lists.`,
    );
  });
  return { ...selection, features };
}

export function codedLevelsOf({ features }: Selection): FlatRows['codedLevels'] {
  if (!features.some(({ codebook }) => codebook)) return undefined;
  return features.map(({ codebook }) => codebook?.levels ?? []);
}
