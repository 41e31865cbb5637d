import { closest } from 'fastest-levenshtein';
import * as v from 'valibot';
import { isList } from './arrays.js';
import { describe, InputError } from './errors.js';
import { LIMITS } from './limits.js';

/** Each schema's message completes "… must be". */
export type Schema<Value> = v.GenericSchema<unknown, Value>;

/** One schema for each field of `Fields`. */
export type Entries<Fields> = { [Name in keyof Fields]-?: Schema<Fields[Name]> };

export function satisfying<Value>(test: (value: unknown) => boolean, what: string): Schema<Value> {
  return v.custom<Value>(test, what);
}

export function numberThat(test: (value: number) => boolean, what: string): Schema<number> {
  return satisfying((value) => Number.isFinite(value) && test(value as number), what);
}

export function wholeNumber(least: number, most = Infinity): Schema<number> {
  const bounds = most === Infinity ? `of at least ${least}` : `from ${least} to ${most}`;
  const test = (value: number): boolean => value % 1 === 0 && value >= least && value <= most;
  return numberThat(test, `a whole number ${bounds}`);
}

export function nonNegative(): Schema<number> {
  return numberThat((value) => value >= 0 && value <= LIMITS.square, 'a number of at least 0');
}

/** JSON writes an infinity as null. */
export function numberOrNull(infinity: number): Schema<number> {
  const isNumber = (value: unknown): boolean => value === null || Number.isFinite(value);
  return v.pipe(
    satisfying<number | null>(isNumber, 'a number'),
    v.transform((value) => value ?? infinity),
  );
}

/** A figure of a fit. A model that has had none saves its NaN as null. */
export function figureSchema(): Schema<number> {
  return v.pipe(
    v.nullable(nonNegative()),
    v.transform((value) => value ?? NaN),
  );
}

export function oneOf<const Name extends string>(names: readonly Name[]): Schema<Name> {
  return v.picklist(names, `one of ${names.map((name) => `'${name}'`).join(', ')}`);
}

export function flag(): Schema<boolean> {
  return v.boolean('true or false');
}

/** A copy of nested arrays or a matrix. `flatten` checks it, once its shape is known. */
export function arrayCopy(): Schema<unknown[]> {
  const isMatrix = (value: unknown): value is { to2DArray(): number[][] } =>
    typeof (value as { to2DArray?: unknown } | null)?.to2DArray === 'function';
  const copy = (value: unknown, depth: number): unknown => {
    if (isMatrix(value)) return value.to2DArray();
    if (!isList(value) || depth === 4) return value;
    // Array.from is several times as slow with a function.
    return Array.from(value).map((item) =>
      typeof item === 'number' ? item : copy(item, depth + 1),
    );
  };
  return v.pipe(
    satisfying((value) => isList(value) || isMatrix(value), 'an array'),
    v.transform((value) => copy(value, 0) as unknown[]),
  );
}

/** A value or a list of them, as a list without repeats. */
export function oneOrMore<Value>(item: Schema<Value>, what: string): Schema<Value[]> {
  return v.pipe(
    satisfying((value) => isList(value) || v.is(item, value), `${what}, or a list of them`),
    v.transform((value) => (isList(value) ? Array.from(value) : [value])),
    v.array(item),
    v.nonEmpty('a list of at least one'),
    v.transform((values) => Array.from(new Set(values))),
  );
}

/** A copy of the option `columns`. */
export function namesSchema(): Schema<readonly string[] | undefined> {
  const areNames = (names: unknown): boolean =>
    Array.isArray(names) &&
    names.length > 0 &&
    Array.from(names).every((name) => typeof name === 'string') &&
    new Set(names).size === names.length;
  const names = satisfying<string[]>(
    areNames,
    "a list of different names, such as ['age', 'income']",
  );
  return optional(
    v.pipe(
      names,
      v.transform((given) => given.slice()),
    ),
  );
}

export function categoricalSchema(): Schema<readonly (string | number)[] | undefined> {
  const isColumn = (one: unknown): boolean =>
    typeof one === 'string' || (Number.isInteger(one) && (one as number) >= 0);
  const areColumns = (list: unknown): boolean =>
    Array.isArray(list) && Array.from(list).every(isColumn);
  return optional(
    v.pipe(
      satisfying<(string | number)[]>(areColumns, "a list of names or indices, such as ['plan']"),
      v.transform((list) => (list.length > 0 ? list.slice() : undefined)),
    ),
  );
}

export function missingSchema(): Schema<'error' | 'marginalize'> {
  return withDefault(oneOf(['error', 'marginalize']), 'error');
}

export function withDefault<Value>(schema: Schema<Value>, value: Value): Schema<Value> {
  return v.optional(schema, () => value) as Schema<Value>;
}

export function optional<Value>(schema: Schema<Value>): Schema<Value | undefined> {
  return v.optional(schema);
}

function nearestName(name: string, names: string[]): string {
  const plain = names.map((known) => known.toLowerCase());
  return names[plain.indexOf(closest(name.toLowerCase().replace(/[_-]/g, ''), plain))];
}

/** Checks the object that a user gave to `owner`, and fills in the defaults. */
export function parse<Fields>(
  owner: string,
  entries: { [Name in keyof Fields]: Schema<Fields[Name]> },
  input: unknown = {},
  noun = 'option',
): Fields {
  const names = Object.keys(entries);
  if (typeof input !== 'object' || input === null || isList(input)) {
    const remedy = `Pass an object such as { ${names[0]}: … }`;
    throw new InputError(`${owner}: expected ${noun}s, but got ${describe(input)}. ${remedy}.`);
  }
  const unknown = Object.keys(input).find((name) => names.indexOf(name) < 0);
  if (unknown !== undefined) {
    const hint =
      /^(categorical|noise)$/.test(unknown) && noun === 'option'
        ? 'Of the models, only GaussianMixture has it.'
        : `Did you mean ${nearestName(unknown, names)}?`;
    throw new InputError(
      `${owner}: there is no ${noun} ${unknown}. ${hint} The ${noun}s are ${names.join(', ')}.`,
    );
  }
  const result = v.safeParse(v.object(entries as v.ObjectEntries, 'given'), input);
  if (result.success) return result.output as Fields;
  const [issue] = result.issues;
  throw new InputError(
    `${owner}: the ${noun} ${String(v.getDotPath(issue))} must be ${issue.message}, ` +
      `but it is ${describe(issue.input)}.`,
  );
}
