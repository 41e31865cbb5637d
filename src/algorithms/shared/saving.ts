import * as v from 'valibot';
import { backendSchema } from '../../backends/choice.js';
import { flatten } from '../../core/arrays.js';
import { InputError, messageOf } from '../../core/errors.js';
import { type Entries, parse, type Schema } from '../../core/schema.js';
import type { BackendChoice, Warning } from '../../core/types.js';
import type { Frame } from '../../data/frame.js';

/** Raise this only together with code that reads every earlier version. */
export const FORMAT_VERSION = 1;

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
  readonly parameters: object;
}

type SavedContent = Pick<SavedModel, 'options' | 'fit' | 'parameters'> & { readonly frame: Frame };

/** Taken by each model's `load`. */
export interface LoadOptions {
  /** Default `'auto'`. A saved model does not remember the option. */
  backend?: BackendChoice;
}

/** The options that came after the first release, at their defaults. */
const LATER_DEFAULTS: Record<string, Record<string, unknown> | undefined> = {
  KMeans: { metric: 'euclidean' },
  MeanShift: { metric: 'euclidean', predictBy: 'nearest' },
};

/** A version that does not know an option can still read a model that does not use it. */
export function withoutLaterDefaults(algorithm: string, settings: object): object {
  const options: Record<string, unknown> = { ...settings };
  for (const name of Object.keys(options)) {
    if (options[name] === LATER_DEFAULTS[algorithm]?.[name]) options[name] = undefined;
  }
  return options;
}

export function save(algorithm: string, content: SavedContent): SavedModel {
  const frame = { origin: Array.from(content.frame.origin), unit: Array.from(content.frame.unit) };
  const saved: SavedModel = {
    format: 'gpu-em',
    version: FORMAT_VERSION,
    algorithm,
    ...content,
    frame,
  };
  // A deep copy, so that editing it cannot change the model.
  return JSON.parse(JSON.stringify(saved)) as SavedModel;
}

type Header = Omit<SavedModel, 'frame' | 'parameters'>;

/** What every saved model begins with. */
export function headerEntries(): Entries<Header> {
  const code = v.picklist(['not-converged', 'degenerate', 'collapsed', 'skipped', 'fallback']);
  return {
    format: v.literal('gpu-em'),
    version: v.literal(FORMAT_VERSION),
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
  const { version, algorithm: kind = algorithm } = (content ?? {}) as Partial<Header>;
  if (typeof version === 'number' && version > FORMAT_VERSION) {
    throw new Error(`Its format version is ${version}, from a newer gpu-em. Upgrade gpu-em.`);
  }
  if (kind !== algorithm) throw new Error(`It is a ${kind}. Load it with ${kind}.load.`);
  const result = v.safeParse(schema, content);
  if (result.success) return result.output;
  const [issue] = result.issues;
  throw new Error(`At ${v.getDotPath(issue) ?? 'its top level'}: ${issue.message}.`);
}

/** Runs `read`, and turns whatever it throws into an `InputError` that says what `load` takes. */
export function loading<Model>(
  algorithm: string,
  options: LoadOptions | undefined,
  takes: string,
  read: (backend: BackendChoice) => Model,
): Model {
  const { backend } = parse(`${algorithm}.load`, { backend: backendSchema() }, options);
  try {
    return read(backend);
  } catch (error) {
    const cause = messageOf(error).replace(/\.?$/, '.');
    throw new InputError(`${algorithm}.load cannot read this model. ${cause} It takes ${takes}.`);
  }
}

/** Hands a saved model, with `backend` among its options, to `build`, which checks the rest. */
export function load<Model>(
  algorithm: string,
  json: unknown,
  options: LoadOptions | undefined,
  build: (saved: SavedContent) => Model,
): Model {
  const takes = 'the whole, unedited text of JSON.stringify(model), or that text parsed';
  return loading(algorithm, options, takes, (backend) => {
    const units = v.array(v.pipe(v.number(), v.minValue(1e-200)));
    const schema = v.strictObject({
      ...headerEntries(),
      frame: v.strictObject({ origin: v.array(v.number()), unit: units }),
      parameters: v.looseObject({}),
    });
    const saved = checkSaved(
      algorithm,
      schema,
      typeof json === 'string' ? JSON.parse(json.trim()) : json,
    );
    const { origin, unit } = saved.frame;
    const shape = [origin.length];
    const frame = {
      origin: flatten(origin, shape, 'frame.origin'),
      unit: flatten(unit, shape, 'frame.unit'),
    };
    return build({ ...saved, frame, options: { ...saved.options, backend } });
  });
}
