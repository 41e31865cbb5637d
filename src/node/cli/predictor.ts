import * as v from 'valibot';
import { count } from '../../core/errors.js';
import { type BackendChoice, FuzzyCMeans, GaussianMixture, InputError } from '../../index.js';
import type { Assignment, DataFile, FlatRows, Labeller } from '../files/data-file.js';
import { loadSaved } from '../files/input.js';
import { Text } from '../files/text.js';
import { type Estimator, METHODS } from './methods.js';
import { type Scaling, scaled, unscaled } from './scaling.js';

/** A fitted model with the names and scaling of its columns. This is what `--save` keeps. */
export class Predictor implements Labeller {
  constructor(
    readonly model: Estimator,
    /** A model that the library saved has no names, and knows its columns only by their order. */
    readonly columns: readonly string[] | undefined,
    readonly scaling: Scaling | null,
    /** Mean shift keeps the labels of its fit here, since `predict` may give others. */
    private readonly labels?: Int32Array,
  ) {}

  get centers(): number[][] {
    const { model, scaling } = this;
    const centers = model instanceof GaussianMixture ? model.means : model.centers;
    return centers.map((center) => center.map((value, d) => unscaled(value, d, scaling)));
  }

  checkColumns({ input, columns }: DataFile): void {
    const { nFeatures } = this.model;
    if (columns.length === nFeatures) return;
    throw new InputError(
      `The model has ${count(nFeatures, 'column')}, but ${input.name} gives ${columns.length}: ` +
        `${columns.join(', ')}. Choose them, in order, with --columns.`,
    );
  }

  /** Labels rows that are already scaled. */
  async label({ data, columns }: FlatRows, first: number): Promise<Int32Array> {
    const known = this.labels?.subarray(first, first + data.length / columns);
    return known ?? this.model.predict({ data, columns });
  }

  async assign(rows: FlatRows, first: number): Promise<Assignment> {
    const { model } = this;
    const data = scaled(rows, this.scaling);
    const labels = await this.label(data, first);
    const probabilities = new Float64Array(labels.length).fill(1);
    if (model instanceof GaussianMixture || model instanceof FuzzyCMeans) {
      const all = await (model instanceof FuzzyCMeans
        ? model.memberships(data)
        : model.predictProba(data));
      for (let row = 0; row < labels.length; row++) probabilities[row] = all.get(row, labels[row]);
    }
    return { labels, probabilities };
  }

  async impute(rows: FlatRows): Promise<FlatRows> {
    const { columns } = rows;
    const filled = await (this.model as GaussianMixture).impute(scaled(rows, this.scaling));
    const data = rows.data.map((value, at) =>
      Number.isNaN(value) ? unscaled(filled.data[at], at % columns, this.scaling) : value,
    );
    return { data, columns };
  }

  /** Scaling stretches a density, so its log is corrected to the file's own units. */
  async score(rows: FlatRows): Promise<Float64Array> {
    const { model, scaling } = this;
    const stretch = scaling?.scale.reduce((sum, scale) => sum + Math.log(scale), 0) ?? 0;
    const scores = await (model as GaussianMixture).scoreSamples(scaled(rows, scaling));
    return scores.map((score) => score - stretch);
  }

  toJSON(): object {
    const { model, columns, scaling } = this;
    return { model, columns, scaling };
  }
}

const SAVED = v.object({
  model: v.looseObject({ algorithm: v.string() }),
  columns: v.optional(v.array(v.string())),
  scaling: v.nullish(
    v.object({ mean: v.array(v.number()), scale: v.array(v.pipe(v.number(), v.gtValue(0))) }),
    null,
  ),
});

function predictorOf(json: unknown, backend: BackendChoice): Predictor {
  const isBare = v.is(v.object({ format: v.string() }), json);
  const result = v.safeParse(SAVED, isBare ? { model: json } : json);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`At ${v.getDotPath(issue) ?? 'its top level'}: ${issue.message}.`);
  }
  const { model: saved, columns, scaling } = result.output;
  const method = METHODS.find(({ algorithm }) => algorithm === saved.algorithm);
  if (!method) throw new Error('Its algorithm is unknown.');
  const model = method.Estimator.load(saved, { backend });
  const perColumn = [columns, scaling?.mean, scaling?.scale];
  if (perColumn.some((list) => list && list.length !== model.nFeatures)) {
    throw new Error(`Its columns and scaling must have ${model.nFeatures} entries each.`);
  }
  return new Predictor(model, columns, scaling);
}

/** Reads what `--save` wrote, or what the library's `JSON.stringify(model)` did. */
export async function loadPredictor(path: string, backend: BackendChoice): Promise<Predictor> {
  // This checks --backend first, so that a wrong one is not blamed on the file.
  new GaussianMixture({ backend });
  return loadSaved(path, 'a model from --save', async (input) => {
    const text = await Text.of(input);
    const { value: start = '' } = await text.blocks().next();
    if (start.trimStart().startsWith('{')) return predictorOf(await text.json(), backend);
    throw new Error('It does not start with "{". Name the model first, and then the data.');
  });
}
