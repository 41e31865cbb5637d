import type { CallOptions, FitOptions } from '../../core/types.js';
import type { Numbers } from '../../data/forms.js';
import { readRow } from '../../data/one-row.js';
import type { Data } from '../../sources/data.js';
import { type CentersState, trainingLabels } from './centers-state.js';
import { nearestLabels, nearestOfRow } from './distances.js';
import { Model } from './model.js';
import type { CommonSettings } from './options.js';

/** What k-means, c-means and mean shift share: centres, and labels by the nearest of them. */
export abstract class CentersModel<
  Settings extends CommonSettings,
  Results extends object,
  Parameters,
> extends Model<Settings, CentersState<Results>, Parameters> {
  /** One row for each cluster. */
  get centers(): number[][] {
    return this.state.parameters.centers;
  }

  /** Each training row's cluster. */
  get labels(): Int32Array {
    return trainingLabels(this.state);
  }

  /** Fits the model, and returns `labels`. */
  fitPredict(data: Data, options?: FitOptions<Parameters>): Promise<Int32Array> {
    return this.fitThen(
      data,
      options,
      async (rows, { labels, job }) => labels?.slice() ?? nearestLabels(rows, job),
    );
  }

  /** Each row's nearest centre. */
  predict(data: Data, options?: CallOptions): Promise<Int32Array> {
    return this.perRow(data, options, (rows, { job }) => nearestLabels(rows, job));
  }

  /** The label that `predict` gives one row, at once: in float64, on this thread. */
  predictOne(row: Numbers): number {
    const { job, columns } = this.state;
    return nearestOfRow(readRow(row, columns), job).label;
  }
}
