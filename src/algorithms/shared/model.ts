import type { Foresight } from '../../backends/backend.js';
import type { Demand } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { isList } from '../../core/arrays.js';
import { callEntries, fitEntries, weightedEntries } from '../../core/call-options.js';
import { count, InputError } from '../../core/errors.js';
import { parse } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import type { DataRecord, Keyed } from '../../data/forms.js';
import { type Frame, markedForCenters } from '../../data/frame.js';
import { type Grid, isImage } from '../../data/grid.js';
import { checkLayout, codedWidth, type Layout, type TableSettings } from '../../data/layout.js';
import { readRow } from '../../data/one-row.js';
import { realVariances, type Scaling } from '../../data/scaling.js';
import type { Sphere } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Data, MixedData } from '../../sources/data.js';
import { read, withPlaced } from '../../sources/place.js';
import type { Rows } from '../../sources/rows.js';
import { Fittable, warnOnConsole } from './fittable.js';
import { type Outlook, takeHeadStart } from './head-start.js';
import type { CommonSettings } from './options.js';
import { fadedSizes, UNKNOWN_SIZES } from './partial.js';
import { type FitContext, type SavedModel, save, withoutLaterDefaults } from './saving.js';
import { spreadWarnings } from './unscaled.js';

/** The options of every model of tables, checked and with their defaults. */
export type ModelSettings = CommonSettings &
  TableSettings & { readonly warmStart?: boolean; readonly halfLife?: number };

/** What the shared code needs to know of any model's fitted state. It is in the scaled units. */
export interface Fitted {
  readonly columns: number;
  /** Its centres or means, row by row. */
  readonly points: Float64Array;
  /** Their shares of the rows, if those are among its parameters. */
  readonly shares?: Float64Array;
  /** Multiply-adds to evaluate one row. */
  readonly rowWork: number;
  /** The parameters to save. They are built anew, since a caller may have changed earlier ones. */
  describe(): object;
}

/** What an algorithm's fit returns. */
export interface Learned<State> {
  readonly state: State;
  readonly sizes?: FitContext['sizes'];
  readonly nIter: number;
  readonly converged: boolean;
  readonly warnings: readonly Warning[];
}

/** A batch of `partialFit`, and the model that it meets. */
export interface Batch<State, Parameters> {
  readonly data: Rows;
  readonly state: State;
  /** Each cluster's size so far, already faded. */
  readonly earlier: Float64Array;
  readonly scaling: Scaling | undefined;
  readonly onProgress: FitOptions<Parameters>['onProgress'];
}

type Work<State, Result> = (data: Rows, state: State, scaling?: Scaling) => Promise<Result>;

function clustersIn({ points }: Fitted, { origin }: Frame): number {
  return points.length / origin.length;
}

export function wrongColumns(
  data: MixedData,
  { rows, columns }: Pick<Summary, 'rows' | 'columns'>,
  fitted: number,
): InputError {
  const isOneFlatRow = isList(data) && !isList(data[0]) && rows === fitted;
  const row = (): string => {
    const values = Array.from(data as ArrayLike<number>);
    return (values.length > 8 ? [...values.slice(0, 8), '…'] : values).join(', ');
  };
  return new InputError(
    `The model was fitted on ${count(fitted, 'column')}, but the data has ${columns}. ` +
      (isOneFlatRow
        ? `A flat list is one column: for one row, pass [[${row()}]].`
        : 'Pass the same columns, in the same order.'),
  );
}

/** What the models of tables share. */
export abstract class Model<
  Settings extends ModelSettings,
  State extends Fitted,
  Parameters,
  Key extends string,
> extends Fittable<Settings, Omit<FitContext, 'fit'> & { readonly state: State }> {
  /** Refuses data that these settings cannot fit, or sizes up the job. */
  protected abstract assess(summary: Summary): Demand;

  /** The rows are already scaled. `scaling` converts what users give and see. */
  protected abstract learn(
    data: Rows,
    onProgress: FitOptions<Parameters>['onProgress'],
    scaling: Scaling | undefined,
  ): Promise<Learned<State>>;

  /** The tuned passes and iterations that a fit of such rows is likely to run, the earliest first. */
  protected foresee?(summary: Summary, target: Target): ReturnType<Foresight>;

  /** A model that cannot learn from a stream or a cluster returns its name, for the error. */
  protected needsMemory?(): string | undefined;

  /** The metric for which rows become unit vectors, if there is one. */
  protected get sphere(): Sphere | undefined {
    return undefined;
  }

  /** What the units of these columns would spoil. */
  protected unitWarnings(summary: Summary, layout: Layout): Warning[] {
    return layout.scaling ? [] : spreadWarnings(realVariances(summary), layout);
  }

  /** The keys by which records are read, if it was fitted on records or with `columns`. */
  get featureNames(): Key[] | undefined {
    return this.current.layout.names?.slice() as Key[] | undefined;
  }

  /** With `standardize`, each column's mean and standard deviation in the training rows. */
  get scaling(): { mean: number[]; scale: number[] } | undefined {
    const { scaling } = this.current.layout;
    return scaling && { mean: scaling.mean.slice(), scale: scaling.scale.slice() };
  }

  /** The number of columns that the model was fitted on. */
  get nFeatures(): number {
    return this.state.columns;
  }

  /** Fits the model to `data`. If that fails or is aborted, the model stays as it was. */
  async fit<Row extends DataRecord>(
    data: Data<Keyed<Row, Key>>,
    options?: FitOptions<Parameters>,
  ): Promise<this> {
    await this.fitThen(data, options);
    return this;
  }

  /** The model as `load` reads it. `JSON.stringify(model)` calls this. */
  toJSON(): SavedModel {
    const { state, ...context } = this.current;
    const options = { ...withoutLaterDefaults(this.algorithm, this.settings), backend: undefined };
    return save(this.algorithm, { options, ...context, parameters: state.describe() });
  }

  protected get state(): State {
    return this.current.state;
  }

  /** With `warmStart`, the state that a fit goes on from. */
  protected get warmState(): State | undefined {
    return this.settings.warmStart ? this.fitted?.state : undefined;
  }

  /** One row, checked and scaled. */
  protected valuesOf(row: unknown): number[] {
    const { state, layout } = this.current;
    return readRow(
      row,
      state.columns,
      layout,
      this.settings.missing === 'marginalize',
      warnOnConsole,
    );
  }

  /** Takes on a state from elsewhere. Its centres tell whether float32 is enough for it. */
  protected restore(state: State, { fit, frame, layout, sizes }: FitContext): this {
    const hasCellSizes = !state.shares && !this.sphere && sizes?.length === state.points.length;
    if (sizes && sizes.length !== clustersIn(state, frame) && !hasCellSizes) {
      throw new InputError('It does not have one size for each cluster.');
    }
    checkLayout(layout, state.columns);
    if (
      frame.origin.length !== (this.sphere === 'haversine' ? 3 : codedWidth(layout, state.columns))
    ) {
      throw new InputError(
        `Its frame does not have the model's ${count(state.columns, 'column')}.`,
      );
    }
    this.fitted = { state, fit, layout, sizes, frame: markedForCenters(frame, state.points) };
    return this;
  }

  /** Fits, then runs `after` for each row's result while the data is still on its device. */
  protected async fitThen<Result>(
    input: MixedData,
    options: FitOptions<Parameters> | undefined,
    after?: (data: Rows, state: State) => Promise<Result>,
  ): Promise<Result> {
    const call = parse<FitOptions<Parameters>>(`${this.algorithm}.fit`, fitEntries(), options);
    const { sampleWeight, signal, onProgress, onWarning } = call;
    const { settings, warmState } = this;
    const choice = settings.backend;
    const task = new Task(signal);
    const needs = {
      settings,
      layout: warmState && this.current.layout,
      perRow: Boolean(after),
      sphere: this.sphere,
      needsMemory: this.needsMemory?.(),
      onShape: (shape: Grid) => takeHeadStart(shape, choice, (guess) => this.outlookOn(guess)),
    };
    const log = this.beginFit(onWarning);
    try {
      const source = await read(input, { choice, task, sampleWeight, warn: log.warn, ...needs });
      const { summary, layout } = source;
      if (warmState) this.checkWarmColumns(summary);
      const placement = new Placement(choice, this.assess(summary), log.warn);
      // A picture's columns have one unit.
      const aboutUnits = isImage(input) ? [] : this.unitWarnings(summary, layout);
      return await withPlaced(source, placement, async (rows) => {
        const { state, sizes, nIter, converged, warnings } = await this.learn(
          rows,
          onProgress,
          layout.scaling,
        );
        const result = await after?.(rows, state);
        await task.checkpoint();
        const report = {
          nIter,
          converged,
          backend: rows.backend.name,
          warnings: [...warnings, ...aboutUnits],
        };
        this.keep({ state, frame: rows.frame, layout, sizes }, report, log);
        return result as Result;
      });
    } finally {
      this.endFit();
    }
  }

  /** A first batch gets a whole fit. A later one is read as any new rows are, and gets one `update`. */
  protected async fitBatch(
    input: MixedData,
    options: FitOptions<Parameters> | undefined,
    update: (batch: Batch<State, Parameters>) => Promise<Pick<Learned<State>, 'state' | 'sizes'>>,
  ): Promise<this> {
    const call = parse<FitOptions<Parameters>>(
      `${this.algorithm}.partialFit`,
      fitEntries(),
      options,
    );
    if (!this.fitted) return this.fitThen(input, call).then(() => this);
    const { frame, layout, sizes, fit } = this.fitted;
    const { halfLife = Infinity } = this.settings;
    const log = this.beginFit(call.onWarning);
    const step: Work<State, void> = async (data, state, scaling) => {
      const clusters = clustersIn(state, frame);
      const shares = state.shares ?? new Float64Array(clusters).fill(1 / clusters);
      const earlier = fadedSizes(sizes, shares, halfLife, data.summary);
      const updated = await update({ data, state, earlier, scaling, onProgress: call.onProgress });
      await data.task.checkpoint();
      const warnings = sizes ? [] : [UNKNOWN_SIZES];
      this.commit(
        { ...updated, frame, layout },
        { ...fit, nIter: 1, backend: data.backend.name, warnings },
        log,
      );
    };
    try {
      await this.evaluate(input, call, false, step, log.warn);
      return this;
    } finally {
      this.endFit();
    }
  }

  /** Runs a method that gives results row by row. */
  protected async perRow<Result>(
    input: MixedData,
    options: CallOptions | undefined,
    work: Work<State, Result>,
  ): Promise<Result> {
    const call = parse<CallOptions>(this.algorithm, callEntries(), options);
    return this.evaluate(input, call, true, work);
  }

  /** Runs a method that sums over the rows. */
  protected async overRows<Result>(
    input: MixedData,
    options: WeightedOptions | undefined,
    work: Work<State, Result>,
  ): Promise<Result> {
    const call = parse<WeightedOptions>(this.algorithm, weightedEntries(), options);
    return this.evaluate(input, call, false, work);
  }

  private outlookOn(summary: Summary): Outlook {
    // Gaps and categories change the number of columns that the passes see.
    const { categorical, missing } = this.settings;
    const isPlain = !categorical && missing !== 'marginalize';
    return {
      demand: this.assess(summary),
      foresight: (target) => (isPlain && this.foresee?.(summary, target)) || [],
    };
  }

  private checkWarmColumns({ columns }: Summary): void {
    const { frame, layout } = this.current;
    if (columns === frame.origin.length) return;
    const given = columns - (codedWidth(layout, this.nFeatures) - this.nFeatures);
    throw new InputError(
      `warmStart goes on from a model of ${this.nFeatures} columns, but the data has ${given}. ` +
        'Pass the same columns, or use a new model.',
    );
  }

  private async evaluate<Result>(
    input: MixedData,
    { signal, sampleWeight }: WeightedOptions,
    perRow: boolean,
    work: Work<State, Result>,
    warn = warnOnConsole,
  ): Promise<Result> {
    const { state, frame, layout } = this.current;
    const choice = this.settings.backend;
    const source = await read(input, {
      choice,
      task: new Task(signal),
      sampleWeight,
      frame,
      settings: this.settings,
      layout,
      sphere: this.sphere,
      perRow,
      ignoresAlpha: perRow,
      warn,
    });
    const { summary } = source;
    const extra = codedWidth(layout, state.columns) - state.columns;
    if (summary.columns !== frame.origin.length)
      throw wrongColumns(input, { ...summary, columns: summary.columns - extra }, state.columns);
    const placement = new Placement(choice, { work: summary.rows * state.rowWork }, warn);
    return withPlaced(source, placement, (rows) => work(rows, state, layout.scaling));
  }
}
