import { count } from '../../core/errors.js';
import {
  type BackendChoice,
  FuzzyCMeans,
  GaussianMixture,
  type GaussianMixtureOptions,
  InputError,
  KMeans,
  type KMeansOptions,
  load,
} from '../../index.js';
import type { Assignment, DataFile, FlatRows, Labeller } from '../files/data-file.js';
import { loadSaved } from '../files/input.js';
import { Text } from '../files/text.js';
import type { TableOptions } from '../table/text-file.js';
import { type Estimator, isMixture, type Mixture } from './methods.js';
import type { Scaling } from './scaling.js';

/** A fitted model, as the writers of files use it. */
export class Predictor implements Labeller {
  constructor(
    readonly model: Estimator,
    /** Mean shift keeps the labels of its fit here, since `predict` may give others. */
    private readonly labels?: Int32Array,
  ) {}

  get centers(): number[][] {
    const { model } = this;
    return isMixture(model) ? model.means : model.centers;
  }

  /** How a file is to be read for this model. One that was fitted with gaps takes them unasked. */
  get reading(): Pick<TableOptions, 'needs' | 'categoricalAt' | 'missing'> {
    const { featureNames: needs } = this.model;
    const { options } = this.model.toJSON();
    const { categorical = [], missing } = options as GaussianMixtureOptions;
    const categoricalAt = categorical.map((one) =>
      typeof one === 'number' ? one : (needs ?? []).indexOf(one),
    );
    return { needs, categoricalAt, ...(missing && { missing }) };
  }

  checkColumns({ input, columns }: DataFile): void {
    const { nFeatures } = this.model;
    if (columns.length === nFeatures) return;
    throw new InputError(
      `The model has ${count(nFeatures, 'column')}, but ${input.name} gives ${columns.length}: ` +
        `${columns.join(', ')}. Choose them, in order, with --columns.`,
    );
  }

  async label(rows: FlatRows, first: number): Promise<Int32Array> {
    const known = this.labels?.subarray(first, first + rows.data.length / rows.columns);
    return known ?? this.model.predict(rows);
  }

  async assign(data: FlatRows, first: number): Promise<Assignment> {
    const { model } = this;
    const labels = await this.label(data, first);
    const probabilities = new Float64Array(labels.length).fill(1);
    if (isMixture(model) || model instanceof FuzzyCMeans) {
      const all = await (model instanceof FuzzyCMeans
        ? model.memberships(data)
        : model.predictProba(data));
      // Noise is the last column.
      labels.forEach((label, row) => {
        probabilities[row] = all.get(row, label < 0 ? all.columns - 1 : label);
      });
    }
    return { labels, probabilities };
  }

  async impute({ data, columns }: FlatRows): Promise<FlatRows> {
    return {
      data: (await (this.model as Mixture).impute({ data, columns })).data,
      columns,
    };
  }

  score(rows: FlatRows): Promise<Float64Array> {
    return (this.model as Mixture).scoreSamples(rows);
  }
}

/**
 * What `--save` keeps: a model of the scaled columns, which knows nothing of them, beside their names
 * and scaling. `rowScaling` is given if the rows were scaled before the model saw them, and
 * then `gapStretch` if a mixture's rows had gaps.
 */
export function envelopeOf(
  fitted: Estimator,
  columns: readonly string[],
  rowScaling?: Scaling,
  gapStretch = 0,
): object {
  const { featureNames, scaling, ...saved } = fitted.toJSON();
  const warnings = saved.fit.warnings.filter(({ code }) => code !== 'unscaled');
  // A start from a saved model is in the file's units.
  const starts = scaling && { meansInit: undefined, centersInit: undefined };
  const {
    columns: __,
    standardize: ___,
    ...options
  }: KMeansOptions = { ...saved.options, ...starts };
  // Categories go by their columns' names.
  const names = 'categorical' in options ? featureNames : undefined;
  const { lowerBound } = saved.parameters as { lowerBound: number };
  const model = {
    ...saved,
    version: names ? 2 : 1,
    featureNames: names,
    options,
    fit: { ...saved.fit, warnings },
    parameters: { ...saved.parameters, ...(gapStretch && { lowerBound: lowerBound + gapStretch }) },
  };
  return { model, columns: names ?? columns, scaling: scaling ?? rowScaling ?? null };
}

/** For a fit that has no categories, a mixture's means and the names of their columns. */
function numericStart({ means, categories = {}, featureNames }: GaussianMixture): KMeans {
  if (means[0].length === 0) {
    throw new InputError(
      'The saved model has only categorical columns, and so no centres. Go on from it with gmm --warm-start.',
    );
  }
  const columns = featureNames?.filter((name) => !Object.hasOwn(categories, name));
  return KMeans.fromParameters({ centers: means }, { columns });
}

/** A start that is a file from `--save`, parsed, rather than numbers. */
export function savedStart(value: unknown, takesCategories: boolean): Predictor | undefined {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return undefined;
  const model = load(value);
  const hasCategories = model instanceof GaussianMixture && model.categories;
  const isUsable = !hasCategories || (takesCategories && model.means[0].length > 0);
  return new Predictor(isUsable ? model : numericStart(model));
}

/** Any model but mean shift can label rows with gaps, however it was fitted. */
export function withGaps({ model }: Predictor, backend: BackendChoice): Predictor {
  const saved = model.toJSON();
  return new Predictor(
    load({ ...saved, options: { ...saved.options, missing: 'marginalize' } }, { backend }),
  );
}

/** Reads what `--save` wrote, or what the library's `JSON.stringify(model)` did. */
export async function loadPredictor(path: string, backend: BackendChoice): Promise<Predictor> {
  // This checks --backend first, so that a wrong one is not blamed on the file.
  new GaussianMixture({ backend });
  return loadSaved(path, 'a model from --save', async (input) => {
    const text = await Text.of(input);
    const { value: start = '' } = await text.blocks().next();
    if (start.trimStart().startsWith('{'))
      return new Predictor(load((await text.json()) as object, { backend }));
    throw new Error('It does not start with "{". Name the model first, and then the data.');
  });
}
