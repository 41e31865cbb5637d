import type { Task } from '../../core/task.js';
import type { FitOptions } from '../../core/types.js';
import type { Filling } from '../../data/filled.js';
import type { DeviceLoop, JournalEntry } from '../../gpu/runtime/device-loop.js';
import type { Target } from '../../gpu/runtime/tiling.js';
import type { Rows } from '../../sources/rows.js';
import type { TunedIteration, Verdict } from './tuned/device-iteration.js';

/** What one iteration yields. */
export interface Step<State> {
  readonly state: State;
  readonly objective: number;
  /** How much the iteration changed, on the scale of `tol`. */
  readonly change: number;
}

export interface Outcome<State> {
  readonly state: State;
  readonly objective: number;
  readonly nIter: number;
  readonly converged: boolean;
}

/** When a loop stops, and whom it tells. */
export interface Control<State> {
  readonly maxIter: number;
  readonly tol: number;
  readonly task: Task;
  readonly report?: (iteration: number, step: Step<State>) => unknown;
}

/** A `report` that calls the user's `onProgress`, showing the state as `parametersOf` has it. */
export function reportTo<State, Parameters>(
  onProgress: FitOptions<Parameters>['onProgress'],
  maxIter: number,
  parametersOf: (state: State) => Parameters | Promise<Parameters>,
): Control<State>['report'] {
  return (iteration, { state, objective }) =>
    onProgress?.({ iteration, maxIter, objective, parameters: async () => parametersOf(state) });
}

/** The one loop of every model: it steps, reports, and stops at `tol`, `maxIter` or an abort. */
export async function iterate<State>(
  start: State,
  step: (state: State) => Promise<Step<State>>,
  { maxIter, tol, task, report }: Control<State>,
): Promise<Outcome<State>> {
  let state = start;
  for (let nIter = 1; ; nIter++) {
    const next = await step(state);
    state = next.state;
    await report?.(nIter, next);
    await task.checkpoint();
    const converged = tol > 0 && next.change <= tol;
    if (converged || nIter >= maxIter)
      return { state, objective: next.objective, nIter, converged };
  }
}

/** Runs `attempt` that many times, and keeps the first result with the lowest `loss`. */
export async function bestOf<Result>(
  attempts: number,
  attempt: () => Promise<Result>,
  loss: (result: Result) => number,
): Promise<Result> {
  let best = await attempt();
  for (let i = 1; i < attempts; i++) {
    const result = await attempt();
    if (loss(result) < loss(best)) best = result;
  }
  return best;
}

/** One iteration of a model, in float64 on the host and, where that can be, wholly on a device. */
export interface IterationForms<State> {
  onHost(state: State): Promise<Step<State>>;
  /** With `mayBeFast` it may take a faster form, which holds only within bounds that it checks. */
  onDevice(
    state: State,
    target: Target,
    mayBeFast: boolean,
    filling?: Filling,
  ): TunedIteration<State> | undefined;
  /** Whether `onDevice` takes rows with gaps. It then gets their filled table, and its `filling`. */
  readonly takesGaps?: boolean;
}

/** A state that may still be on a device. */
export type Deferred<State> = () => Promise<State>;

/** Iterations that share a read-back take about this long, so that an abort is still answered soon. */
const BATCH_MILLISECONDS = 50;

/** Most doubts come within this many iterations, and void the rest of their batch. Those batches are shorter. */
const EARLY_ITERATIONS = 4;

/** After this many doubts, a fit keeps to the exact forms. */
const MOST_FAST_DOUBTS = 2;

/** Each repeat resolves variances ten thousand times smaller. The journal keeps the page before them all. */
const MOST_REPEATS = 3;

/** The iterations of one fit, one after another. A device may have run ahead of them. */
export class Iterations<State> {
  private done = 0;
  private last: Deferred<State>;
  /** Brings the device's latest iteration to the host, once. */
  private lastPage?: JournalEntry['page'];
  private device?: { readonly loop: DeviceLoop; readonly iteration: TunedIteration<State> };
  private ahead: JournalEntry[] = [];
  private batch = 1;
  private doubts = 0;
  private suitsSplitting = true;
  private doubtsInARow = 0;
  /** How many iterations the host still owes, before the device gets another try. */
  private hostTurns = 0;

  constructor(
    private readonly data: Rows,
    start: State,
    private readonly forms: IterationForms<State>,
    private readonly control: Pick<Control<State>, 'maxIter' | 'tol'>,
  ) {
    this.last = async (): Promise<State> => start;
  }

  async next(): Promise<Step<Deferred<State>>> {
    const step = (await this.onDevice()) ?? (await this.onHost());
    this.done++;
    this.last = step.state;
    return step;
  }

  /** Runs `step`, which calls `next`, until the fit stops. Then it frees the device. */
  async run(
    report: Control<Deferred<State>>['report'],
    step = (): Promise<Step<Deferred<State>>> => this.next(),
  ): Promise<Outcome<State>> {
    try {
      const outcome = await iterate(this.last, step, {
        ...this.control,
        task: this.data.task,
        report,
      });
      return { ...outcome, state: await outcome.state() };
    } finally {
      // After an abort, the last progress may still be asked for its parameters.
      await this.lastPage?.().catch(() => undefined);
      this.leaveDevice();
    }
  }

  private async onHost(): Promise<Step<Deferred<State>>> {
    const step = await this.forms.onHost(await this.last());
    this.hostTurns--;
    return { ...step, state: async () => step.state };
  }

  private async onDevice(): Promise<Step<Deferred<State>> | undefined> {
    this.device ??= await this.enterDevice();
    if (!this.device) return undefined;
    const { loop, iteration } = this.device;
    const { entry, verdict } = await this.nextReviewed(loop, iteration);
    if (verdict === 'unsuited') {
      await this.last();
      this.leaveDevice();
      this.suitsSplitting = false;
      return this.onDevice();
    }
    if (!verdict || !Number.isFinite(verdict.objective)) {
      await this.last();
      this.leaveDevice();
      this.doubts++;
      this.hostTurns = 2 ** this.doubtsInARow++;
      return undefined;
    }
    this.doubtsInARow = 0;
    let read: ReturnType<JournalEntry['page']> | undefined;
    const readOnce: JournalEntry['page'] = () => (read ??= entry.page());
    this.lastPage = readOnce;
    const fetch = async (): Promise<State> => {
      const page = await readOnce();
      return page ? iteration.stateOf(page, verdict.objective) : this.last();
    };
    let fetched: Promise<State> | undefined;
    return { ...verdict, state: () => (fetched ??= fetch()) };
  }

  /** The device's next iteration, after any times that it had to repeat it. */
  private async nextReviewed(
    loop: DeviceLoop,
    iteration: TunedIteration<State>,
  ): Promise<{ entry: JournalEntry; verdict?: Verdict | 'unsuited' }> {
    for (let repeats = 0; ; repeats++) {
      if (this.ahead.length === 0) await this.runAhead(loop);
      const entry = this.ahead.shift() as JournalEntry;
      const verdict = iteration.review(entry.report);
      if (verdict !== 'repeated') return { entry, verdict };
      if (repeats === MOST_REPEATS) return { entry };
      // Repeats take up pages too, and a fit that looks ahead may still want the last one.
      if (this.control.tol > 0) await this.lastPage?.();
    }
  }

  private async enterDevice(): Promise<Iterations<State>['device']> {
    if (this.hostTurns > 0 || this.control.maxIter === 1) return undefined;
    const filled = this.forms.takesGaps ? await this.data.filledOnDevice() : undefined;
    const { tuned, task } = filled?.rows ?? this.data;
    if (!tuned) return undefined;
    const { device, target } = tuned;
    const maySplit = this.suitsSplitting && device.driver.traits?.tensorCores;
    const iteration = this.forms.onDevice(
      await this.last(),
      { ...target, maySplit },
      this.doubts < MOST_FAST_DOUBTS,
      filled?.filling,
    );
    if (!iteration) return undefined;
    if (iteration.isSplit) {
      const { splitProductsWork } = await import('../../gpu/runtime/soundness.js');
      this.suitsSplitting = await splitProductsWork(device);
      if (!this.suitsSplitting) return this.enterDevice();
    }
    const { DeviceLoop } = await import('../../gpu/runtime/device-loop.js');
    const loop = await DeviceLoop.start(tuned, iteration, task);
    if (!loop) this.hostTurns = Infinity;
    return loop && { loop, iteration };
  }

  private async runAhead(loop: DeviceLoop): Promise<void> {
    const { maxIter, tol } = this.control;
    // A fit that may stop at any time should not run far past that.
    const likely = tol > 0 ? Math.max(this.done, 4) : Infinity;
    const started = Date.now();
    this.ahead = await loop.advance(Math.max(Math.min(this.batch, likely, maxIter - this.done), 1));
    const milliseconds = (Date.now() - started + 0.5) / this.ahead.length;
    const isEarly = this.done + this.ahead.length < EARLY_ITERATIONS;
    this.batch = Math.floor(BATCH_MILLISECONDS / (isEarly ? 4 : 1) / milliseconds);
  }

  private leaveDevice(): void {
    this.device?.loop.release();
    this.device = undefined;
    this.ahead = [];
  }
}
