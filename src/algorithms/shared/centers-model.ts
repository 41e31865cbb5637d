import { InputError } from '../../core/errors.js';
import { LIMITS } from '../../core/limits.js';
import { parse, wholeNumber } from '../../core/schema.js';
import type { CallOptions, FitOptions, Warning } from '../../core/types.js';
import type { DataRecord, Gapped, Keyed, Numbers } from '../../data/forms.js';
import type { Layout } from '../../data/layout.js';
import { distanceOf, type Sphere, sphereOf } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import { type CentersState, trainingLabels } from './centers-state.js';
import { nearestLabels, nearestOfRow } from './distances.js';
import { Model, type ModelSettings } from './model.js';
import { findNearestFew, type NearestCenters } from './nearest-few.js';
import { rowOnSphere } from './spherical.js';

/** What k-means, c-means and mean shift share: centres, and labels by the nearest of them. */
export abstract class CentersModel<
  Settings extends ModelSettings & { readonly metric: string },
  Results extends object,
  Parameters,
  Key extends string,
> extends Model<Settings, CentersState<Results>, Parameters, Key> {
  protected constructor(algorithm: string, settings: Settings) {
    super(algorithm, settings);
    if (settings.standardize && settings.metric === 'haversine') {
      throw new InputError(
        `${algorithm}: metric 'haversine' needs degrees as they are. Leave out standardize.`,
      );
    }
  }

  /** One row for each cluster. */
  get centers(): number[][] {
    return this.state.centers(this.current.layout.scaling);
  }

  /** Each training row's cluster. */
  get labels(): Int32Array {
    return trainingLabels(this.state);
  }

  /** Fits the model, and returns `labels`. */
  fitPredict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key>>,
    options?: FitOptions<Parameters>,
  ): Promise<Int32Array> {
    return this.fitThen(
      data,
      options,
      async (rows, { labels, job }) => labels?.slice() ?? nearestLabels(rows, job),
    );
  }

  /** Each row's nearest centre. */
  predict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key>>,
    options?: CallOptions,
  ): Promise<Int32Array> {
    return this.perRow(data, options, (rows, { job }) => nearestLabels(rows, job));
  }

  /** The label that `predict` gives one row, at once: in float64, on this thread. */
  predictOne<Row extends DataRecord>(row: Numbers | Gapped | Keyed<Row, Key>): number {
    return nearestOfRow(this.pointOf(row), this.state.job).label;
  }

  /** Each row's `n` nearest centres and their distances, row after row, the nearest first. */
  async nearest(data: Data, n: number, options?: CallOptions): Promise<NearestCenters> {
    const entries = { n: wholeNumber(1, this.state.job.count) };
    parse(`${this.algorithm}.nearest`, entries, { n }, 'argument');
    return this.perRow(data, options, async (rows, { job }) => {
      if (rows.summary.rows * n > LIMITS.hostCells) {
        throw new InputError(
          `nearest takes rows × n up to ${LIMITS.hostCells}. Pass some of the rows at a time.`,
        );
      }
      const found = await findNearestFew(rows, job, n);
      if (!job.metric?.manhattan) this.toDistances(found.distances);
      return found;
    });
  }

  protected override get sphere(): Sphere | undefined {
    return sphereOf(this.settings.metric);
  }

  /** The other metrics take care of the units themselves, or have just one. */
  protected override unitWarnings(summary: Summary, layout: Layout): Warning[] {
    const { metric } = this.settings;
    return metric === 'euclidean' || metric === 'manhattan'
      ? super.unitWarnings(summary, layout)
      : [];
  }

  /** One row, checked, as the passes would have it. */
  protected pointOf(row: unknown): number[] {
    return rowOnSphere(this.valuesOf(row), this.sphere);
  }

  /** Turns the passes' squares into the distances that users see, in place. */
  protected toDistances(squares: Float64Array): Float64Array {
    const { sphere } = this;
    for (let i = 0; i < squares.length; i++) squares[i] = distanceOf(squares[i], sphere);
    return squares;
  }
}
