import * as v from 'valibot';
import { backendSchema } from '../../backends/choice.js';
import { flatten } from '../../core/arrays.js';
import { InputError, messageOf } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import {
  type Entries,
  flag,
  nonNegative,
  numberThat,
  optional,
  parse,
  type Schema,
} from '../../core/schema.js';
import type { BackendChoice, Warning } from '../../core/types.js';
import type { Frame } from '../../data/frame.js';
import type { Layout } from '../../data/layout.js';
import type { Scaling } from '../../data/scaling.js';
import { parsed, unwrapped } from './saved-forms.js';

/**
 * A model is saved in the first version of the format that can hold it. Add a version only together
 * with code that reads every earlier one.
 */
export function versionOf({ featureNames, scaling }: Partial<SavedModel>): number {
  return featureNames || scaling ? 2 : 1;
}

/** How a fit went. */
export interface FitReport {
  readonly nIter: number;
  readonly converged: boolean;
  readonly backend: string;
  readonly warnings: readonly Warning[];
}

/** What `JSON.stringify(model)` writes, and `load` reads. */
export interface SavedModel {
  readonly format: 'gpu-em';
  readonly version: number;
  readonly algorithm: string;
  readonly options: object;
  readonly fit: FitReport;
  readonly frame: { readonly origin: number[]; readonly unit: number[] };
  readonly featureNames?: readonly string[];
  /** With a scaling, the frame and the parameters are in the scaled units. */
  readonly scaling?: Scaling;
  readonly parameters: object;
}

/** All that a model keeps of a fit, but for its parameters. */
export interface FitContext {
  readonly fit: FitReport;
  /** The training rows' frame. New rows use it too, so that a GPU rounds them in the same way. */
  readonly frame: Frame;
  readonly layout: Layout;
  /** The weight of the rows behind each cluster, from which `partialFit` goes on. */
  readonly sizes?: Float64Array;
}

type SavedContent = Pick<SavedModel, 'options' | 'parameters'> & FitContext;

/** Taken by `load`, and by each model's own. */
export interface LoadOptions {
  /** Default `'auto'`. A saved model does not remember the option. */
  backend?: BackendChoice;
  /** Whether `fit` goes on from the loaded parameters. By default, as the model was saved. */
  warmStart?: boolean;
}

/** The options that came after the first release, at their defaults. */
const LATER_DEFAULTS: Record<string, Record<string, unknown> | undefined> = {
  KMeans: { metric: 'euclidean', warmStart: false },
  FuzzyCMeans: { warmStart: false },
  MeanShift: { metric: 'euclidean', predictBy: 'nearest' },
};

const LATER_TABLE_DEFAULTS = { halfLife: Infinity, standardize: false, missing: 'error' };

/** A version that does not know an option can still read a model that does not use it. */
export function withoutLaterDefaults(algorithm: string, settings: object): object {
  const options: Record<string, unknown> = { ...settings };
  const defaults: Record<string, unknown> = {
    ...LATER_TABLE_DEFAULTS,
    ...LATER_DEFAULTS[algorithm],
  };
  for (const name of Object.keys(options)) {
    if (options[name] === defaults[name]) options[name] = undefined;
  }
  return options;
}

/**
 * Readers of version 1 refuse any key that they do not know, but drop one of this name unseen. So it
 * holds what every model saves, and they can do without.
 */
const EXTRAS = 'prototype';

export function save(algorithm: string, content: SavedContent): SavedModel {
  const { options, fit, frame, layout, sizes, parameters } = content;
  const later = { featureNames: layout.names, scaling: layout.scaling };
  const version = versionOf(later);
  const saved: SavedModel = {
    format: 'gpu-em',
    version,
    algorithm,
    options,
    // The readers of version 1 refuse a code that they do not know.
    fit: {
      ...fit,
      warnings: fit.warnings.filter(({ code }) => version > 1 || code !== 'unscaled'),
    },
    frame: { origin: Array.from(frame.origin), unit: Array.from(frame.unit) },
    ...later,
    parameters: { ...parameters, [EXTRAS]: sizes && { sizes: Array.from(sizes) } },
  };
  // A deep copy, so that editing it cannot change the model.
  return JSON.parse(JSON.stringify(saved)) as SavedModel;
}

type Header = Pick<SavedModel, 'format' | 'version' | 'algorithm' | 'options' | 'fit'>;

/** What every saved model begins with. */
export function headerEntries(): Entries<Header> {
  const code = v.picklist([
    'not-converged',
    'degenerate',
    'collapsed',
    'skipped',
    'fallback',
    'unscaled',
  ]);
  return {
    format: v.literal('gpu-em'),
    version: v.picklist([1, 2]),
    algorithm: v.string(),
    options: v.looseObject({}),
    fit: v.strictObject({
      nIter: v.pipe(v.number(), v.integer(), v.minValue(0)),
      converged: v.boolean(),
      backend: v.string(),
      warnings: v.array(v.strictObject({ code, message: v.string() })),
    }),
  };
}

export function checkSaved<Saved extends Header>(
  algorithm: string,
  schema: Schema<Saved>,
  content: unknown,
): Saved {
  const fields: Partial<SavedModel> = content ?? {};
  const { version, algorithm: kind = algorithm } = fields;
  if (typeof version === 'number' && version > versionOf(fields)) {
    throw new Error(`Its format version is ${version}, from a newer gpu-em. Upgrade gpu-em.`);
  }
  if (kind !== algorithm) throw new Error(`It is a ${kind}. Load it with ${kind}.load.`);
  return checked(schema, content);
}

function checked<Value>(schema: Schema<Value>, content: unknown): Value {
  const result = v.safeParse(schema, content);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`At ${v.getDotPath(issue) ?? 'its top level'}: ${issue.message}.`);
}

export const TAKES_JSON =
  'the whole, unedited text of JSON.stringify(model) or of --save, its bytes, or that text parsed';

/** Runs `read`, and turns whatever it throws into an `InputError` that says what `owner` takes. */
export function loading<Model>(owner: string, takes: string, read: () => Model): Model {
  try {
    return read();
  } catch (error) {
    const cause = messageOf(error).replace(/\.?$/, '.');
    throw new InputError(`${owner} cannot read this model. ${cause} It takes ${takes}.`);
  }
}

export function scalingSchema(): Schema<Scaling> {
  const upTo = (least: number): Schema<number[]> =>
    v.array(
      numberThat(
        (value) => value >= least && value <= LIMITS.mean,
        `from ${least} to ${LIMITS.mean}`,
      ),
      'an array',
    );
  return v.object({ mean: upTo(-LIMITS.mean), scale: upTo(1e-200) }, '{ mean, scale }');
}

/** The command line's starts are in the scaled units, and so would mislead a later fit. */
function standardizing(options: object): object {
  const others: Record<string, unknown> = { ...options, standardize: true };
  for (const name of Object.keys(others)) if (/sInit$|^seeds$/.test(name)) others[name] = undefined;
  return others;
}

function readSaved(algorithm: string, json: unknown): SavedContent {
  const names = v.array(v.string());
  const units = v.array(v.pipe(v.number(), v.minValue(1e-200)));
  const schema = v.strictObject({
    ...headerEntries(),
    frame: v.strictObject({ origin: v.array(v.number()), unit: units }),
    featureNames: v.optional(names),
    scaling: v.optional(scalingSchema()),
    parameters: v.looseObject({}),
  });
  const wrapped = unwrapped(parsed(json));
  const saved = checkSaved(algorithm, schema, wrapped.model);
  const { columns, scaling } = checked(
    v.object({ columns: v.optional(names), scaling: v.nullish(scalingSchema()) }),
    wrapped,
  );
  const extras = v.optional(v.object({ sizes: v.array(nonNegative()) }));
  const { parameters } = wrapped.model as { parameters: Record<string, unknown> };
  const sizes = checked(extras, parameters[EXTRAS])?.sizes;
  const { origin, unit } = saved.frame;
  const shape = [origin.length];
  // A new fit of records must not take the keys that the command line left out.
  const areKeys = columns && new Set(columns).size === columns.length;
  const options = areKeys ? { ...saved.options, columns } : saved.options;
  return {
    ...saved,
    options: scaling ? standardizing(options) : options,
    frame: {
      origin: flatten(origin, shape, 'frame.origin'),
      unit: flatten(unit, shape, 'frame.unit'),
    },
    sizes: sizes && new Float64Array(sizes),
    layout: { names: columns ?? saved.featureNames, scaling: scaling ?? saved.scaling },
  };
}

/** Hands a saved model, with `options` among its own, to `build`, which checks the rest. */
export function loadModel<Model>(
  algorithm: string,
  json: unknown,
  options: LoadOptions | undefined,
  build: (saved: SavedContent) => Model,
): Model {
  const owner = `${algorithm}.load`;
  const entries = { backend: backendSchema(), warmStart: optional(flag()) };
  const { backend, warmStart } = parse(owner, entries, options);
  if (warmStart && algorithm === 'MeanShift') {
    throw new InputError(
      `${owner}: mean shift has no warmStart. Give its centers as seeds instead.`,
    );
  }
  const given =
    warmStart === undefined || algorithm === 'MeanShift' ? { backend } : { backend, warmStart };
  return loading(owner, TAKES_JSON, () => {
    const saved = readSaved(algorithm, json);
    return build({ ...saved, options: { ...saved.options, ...given } });
  });
}
