import type { Demand } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { isList } from '../../core/arrays.js';
import { callEntries, fitEntries, weightedEntries } from '../../core/call-options.js';
import { count, InputError } from '../../core/errors.js';
import { parse } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { CallOptions, FitOptions, Warning, WeightedOptions } from '../../core/types.js';
import { type Frame, markedForCenters } from '../../data/frame.js';
import type { Sphere } from '../../data/sphere.js';
import type { Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import { read, withPlaced } from '../../sources/place.js';
import type { Rows } from '../../sources/rows.js';
import { Fittable, warnOnConsole } from './fittable.js';
import type { CommonSettings } from './options.js';
import { type FitReport, type SavedModel, save, withoutLaterDefaults } from './saving.js';

/** What the shared code needs to know of any model's fitted state. */
export interface Fitted {
  readonly columns: number;
  /** Its centres or means, row by row. */
  readonly points: Float64Array;
  /** Multiply-adds to evaluate one row. */
  readonly rowWork: number;
  /** The parameters to save. They are built anew, since a caller may have changed earlier ones. */
  describe(): object;
}

interface FramedState<State> {
  readonly state: State;
  /** The training rows' frame. New rows use it too, so that a GPU rounds them in the same way. */
  readonly frame: Frame;
}

/** What an algorithm's fit returns. */
export interface Learned<State> {
  readonly state: State;
  readonly nIter: number;
  readonly converged: boolean;
  readonly warnings: readonly Warning[];
}

export function wrongColumns(
  data: Data,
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
  Settings extends CommonSettings,
  State extends Fitted,
  Parameters,
> extends Fittable<Settings, FramedState<State>> {
  /** Refuses data that these settings cannot fit, or sizes up the job. */
  protected abstract assess(summary: Summary): Demand;

  protected abstract learn(
    data: Rows,
    onProgress: FitOptions<Parameters>['onProgress'],
  ): Promise<Learned<State>>;

  /** A model that cannot learn from a stream or a cluster returns its name, for the error. */
  protected needsMemory?(): string | undefined;

  /** The metric for which rows become unit vectors, if there is one. */
  protected get sphere(): Sphere | undefined {
    return undefined;
  }

  /** The number of columns that the model was fitted on. */
  get nFeatures(): number {
    return this.state.columns;
  }

  /** Fits the model to `data`. If that fails or is aborted, the model stays as it was. */
  async fit(data: Data, options?: FitOptions<Parameters>): Promise<this> {
    await this.fitThen(data, options);
    return this;
  }

  /** The model as `load` reads it. `JSON.stringify(model)` calls this. */
  toJSON(): SavedModel {
    const { state, fit, frame } = this.current;
    const options = { ...withoutLaterDefaults(this.algorithm, this.settings), backend: undefined };
    return save(this.algorithm, { options, fit, frame, parameters: state.describe() });
  }

  protected get state(): State {
    return this.current.state;
  }

  /** Takes on a state from elsewhere. Its centres tell whether float32 is enough for it. */
  protected restore(state: State, { fit, frame }: { fit: FitReport; frame: Frame }): this {
    if (frame.origin.length !== (this.sphere === 'haversine' ? 3 : state.columns)) {
      throw new InputError(
        `Its frame does not have the model's ${count(state.columns, 'column')}.`,
      );
    }
    this.fitted = { state, fit, frame: markedForCenters(frame, state.points) };
    return this;
  }

  /** Fits, then runs `after` for each row's result while the data is still on its device. */
  protected async fitThen<Result>(
    input: Data,
    options: FitOptions<Parameters> | undefined,
    after?: (data: Rows, state: State) => Promise<Result>,
  ): Promise<Result> {
    const call = parse<FitOptions<Parameters>>(`${this.algorithm}.fit`, fitEntries(), options);
    const { sampleWeight, signal, onProgress, onWarning } = call;
    const choice = this.settings.backend;
    const task = new Task(signal);
    const needs = {
      perRow: Boolean(after),
      sphere: this.sphere,
      needsMemory: this.needsMemory?.(),
    };
    const log = this.beginFit(onWarning);
    try {
      const source = await read(input, { choice, task, sampleWeight, ...needs });
      const placement = new Placement(choice, this.assess(source.summary), log.warn);
      return await withPlaced(source, placement, async (rows) => {
        const { state, nIter, converged, warnings } = await this.learn(rows, onProgress);
        const result = await after?.(rows, state);
        await task.checkpoint();
        const report = { nIter, converged, backend: rows.backend.name, warnings };
        this.keep({ state, frame: rows.frame }, report, log);
        return result as Result;
      });
    } finally {
      this.endFit();
    }
  }

  /** Runs a method that gives results row by row. */
  protected async perRow<Result>(
    input: Data,
    options: CallOptions | undefined,
    work: (data: Rows, state: State) => Promise<Result>,
  ): Promise<Result> {
    const call = parse<CallOptions>(this.algorithm, callEntries(), options);
    return this.evaluate(input, call, true, work);
  }

  /** Runs a method that sums over the rows. */
  protected async overRows<Result>(
    input: Data,
    options: WeightedOptions | undefined,
    work: (data: Rows, state: State) => Promise<Result>,
  ): Promise<Result> {
    const call = parse<WeightedOptions>(this.algorithm, weightedEntries(), options);
    return this.evaluate(input, call, false, work);
  }

  private async evaluate<Result>(
    input: Data,
    { signal, sampleWeight }: WeightedOptions,
    perRow: boolean,
    work: (data: Rows, state: State) => Promise<Result>,
  ): Promise<Result> {
    const { state, frame } = this.current;
    const choice = this.settings.backend;
    const source = await read(input, {
      choice,
      task: new Task(signal),
      sampleWeight,
      frame,
      sphere: this.sphere,
      perRow,
    });
    const { summary } = source;
    if (summary.columns !== frame.origin.length) throw wrongColumns(input, summary, state.columns);
    const placement = new Placement(choice, { work: summary.rows * state.rowWork }, warnOnConsole);
    return withPlaced(source, placement, (rows) => work(rows, state));
  }
}
