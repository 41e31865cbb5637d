import * as v from 'valibot';
import { count } from '../../core/errors.js';
import { type BackendChoice, FuzzyCMeans, GaussianMixture, InputError } from '../../index.js';
import { Input } from '../files/input.js';
import type { Assignment, Labeller, Rows, Source } from '../files/source.js';
import { Text } from '../files/text.js';
import { whyUnloadable } from './flags.js';
import { METHODS, type Model } from './methods.js';
import { type Scaling, scaled, unscaled } from './scaling.js';

/** A model with its columns' names and scaling: what `--save` keeps. */
export class Clustering implements Labeller {
  constructor(
    readonly model: Model,
    /** Undefined for a model that the library saved, which knows its columns only by place. */
    readonly columns: readonly string[] | undefined,
    readonly scaling: Scaling | null,
    /** Mean shift's labels from the fit, which are not those of `predict`. */
    private readonly labels?: Int32Array,
  ) {}

  get centers(): number[][] {
    const { model, scaling } = this;
    const centers = model instanceof GaussianMixture ? model.means : model.centers;
    return centers.map((center) => center.map((value, d) => unscaled(value, d, scaling)));
  }

  checkColumns({ input, columns }: Source): void {
    const { nFeatures } = this.model;
    if (columns.length === nFeatures) return;
    throw new InputError(
      `The model has ${count(nFeatures, 'column')}, but ${input.name} gives ${columns.length}: ` +
        `${columns.join(', ')}. Choose them, in order, with --columns.`,
    );
  }

  /** Of rows that are already scaled. */
  async label({ data, columns }: Rows, first: number): Promise<Int32Array> {
    const known = this.labels?.subarray(first, first + data.length / columns);
    return known ?? this.model.predict({ data, columns });
  }

  async assign(rows: Rows, first: number): Promise<Assignment> {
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

  async impute(rows: Rows): Promise<Rows> {
    const { columns } = rows;
    const filled = await (this.model as GaussianMixture).impute(scaled(rows, this.scaling));
    const data = rows.data.map((value, at) =>
      Number.isNaN(value) ? unscaled(filled.data[at], at % columns, this.scaling) : value,
    );
    return { data, columns };
  }

  /** For `--scores`, of a mixture. The density is in the file's units, whatever the scaling. */
  withScores(): Labeller {
    const { centers, model, scaling } = this;
    const stretch = scaling?.scale.reduce((sum, scale) => sum + Math.log(scale), 0) ?? 0;
    const score = async (rows: Rows): Promise<Float64Array> => {
      const scores = await (model as GaussianMixture).scoreSamples(scaled(rows, scaling));
      return scores.map((one) => one - stretch);
    };
    return { centers, score, assign: this.assign.bind(this), impute: this.impute.bind(this) };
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

function clusteringOf(json: unknown, backend: BackendChoice): Clustering {
  const isBare = v.is(v.object({ format: v.string() }), json);
  const result = v.safeParse(SAVED, isBare ? { model: json } : json);
  if (!result.success) {
    const [issue] = result.issues;
    throw new Error(`At ${v.getDotPath(issue) ?? 'its top level'}: ${issue.message}.`);
  }
  const { model: saved, columns, scaling } = result.output;
  const method = METHODS.find(({ algorithm }) => algorithm === saved.algorithm);
  if (!method) throw new Error('Its algorithm is unknown.');
  const model = method.Model.load(saved, { backend });
  if (
    [columns, scaling?.mean, scaling?.scale].some((all) => all && all.length !== model.nFeatures)
  ) {
    throw new Error(`Its columns and scaling must have ${model.nFeatures} entries each.`);
  }
  return new Clustering(model, columns, scaling);
}

/** Reads what `--save` wrote, or what the library's `JSON.stringify(model)` did. */
export async function loadClustering(path: string, backend: BackendChoice): Promise<Clustering> {
  // A wrong --backend is not the file's fault.
  new GaussianMixture({ backend });
  const input = await Input.open(path);
  try {
    const text = await Text.of(input);
    const { value: start = '' } = await text.blocks().next();
    if (!start.trimStart().startsWith('{'))
      throw new Error('It does not start with "{". Name the model first, and then the data.');
    return clusteringOf(await text.json(), backend);
  } catch (error) {
    throw new InputError(`${input.name} is not a model from --save. ${whyUnloadable(error)}`);
  }
}
