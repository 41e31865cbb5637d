/** What can run a model. */
export type BackendName = 'webgpu' | 'webgl2' | 'webgl' | 'headlessgl' | 'cpu' | 'reference';

/** One entry of `backends()`. Pass it as `backend` to choose that device. */
export interface BackendInfo {
  readonly name: BackendName;
  readonly available: boolean;
  /** The device, as its driver names it. */
  readonly device: string;
  /** True for a real GPU; false for a software renderer and for the CPU. */
  readonly hardware: boolean;
  /** If it is not available, what to install or enable. */
  readonly reason?: string;
  /** If more GPUs of this name are out of reach, how to use them. */
  readonly note?: string;
}

/** The `backend` option. A list splits the rows between its devices. */
export type BackendChoice =
  'auto' | BackendName | BackendInfo | readonly (BackendName | BackendInfo)[];

/** Something about a finished fit that its user should know. */
export interface Warning {
  readonly code: 'not-converged' | 'degenerate' | 'collapsed' | 'skipped' | 'fallback' | 'unscaled';
  readonly message: string;
}

/** What `onProgress` receives after each iteration. */
export interface Progress<Parameters> {
  /** Counted from 1, and anew in each restart. */
  readonly iteration: number;
  readonly maxIter: number;
  /** The model's own: a mean log-likelihood rises; inertia falls. */
  readonly objective: number;
  /** Reads the current parameters. */
  readonly parameters: () => Promise<Parameters>;
}

/** Taken by every method that reads data. */
export interface CallOptions {
  /** Aborts the call, which then rejects with the signal's reason. */
  signal?: AbortSignal;
}

/** Taken by the methods that sum over the rows. */
export interface WeightedOptions extends CallOptions {
  /** One non-negative number per row. Weight 3 acts as three copies of the row. */
  sampleWeight?: ArrayLike<number>;
}

/** Taken by `fit` and `fitPredict`. */
export interface FitOptions<Parameters> extends WeightedOptions {
  /** Follows every iteration, and is awaited. */
  onProgress?: (progress: Progress<Parameters>) => unknown;
  /** Replaces the default, `console.warn`. */
  onWarning?: (warning: Warning) => void;
}

/** Taken by the constructor of every model. */
export interface CommonOptions {
  /** Where to run. Default `'auto'`: the fastest path for the job on this machine. */
  backend?: BackendChoice;
  /** The most iterations to run. */
  maxIter?: number;
  /** Stop once an iteration changes less than this. 0 runs exactly `maxIter` iterations. */
  tol?: number;
  /** Seeds the random start. Default 0. */
  randomState?: number;
  /** Restarts, where the start is random. The best is kept. Default 1. */
  nInit?: number;
}

/** Taken by the constructor of every model of tables. */
export interface TableOptions<Key extends string = string> {
  /** The keys to take from records, or the names of other data's columns. Default: the numeric keys. */
  columns?: readonly Key[];
  /** Whether to fit on columns of mean 0 and variance 1. Rows and centres keep their units. Default false. */
  standardize?: boolean;
  /** `'marginalize'` fits and predicts from the cells that are not NaN, null or absent. Default `'error'`. */
  missing?: 'error' | 'marginalize';
}

/** Taken by the constructor of every model that has `partialFit`. */
export interface PartialFitOptions {
  /** In `partialFit`, so many new rows halve the say of the earlier ones. Default `Infinity`. */
  halfLife?: number;
}
