import type { Task } from '../../core/task.js';
import type { FitOptions } from '../../core/types.js';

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
