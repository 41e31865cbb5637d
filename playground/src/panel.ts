import type { BackendChoice, Progress, Warning } from 'gpu-em';

/** Where a fit runs, and whom it tells. */
export interface Run {
  readonly backend: BackendChoice;
  readonly signal: AbortSignal;
  readonly onProgress: (progress: Progress<unknown>) => unknown;
  readonly onWarning: (warning: Warning) => void;
}

export interface Fitted {
  readonly backend: string;
  readonly nIter: number;
}

/** The data and the options of one moment. */
export interface Job {
  /** What its objective is called. */
  readonly objective: string;
  /** Fits, and shows nothing: what a race times. */
  fit(run: Run): Promise<Fitted>;
  /** Fits, and shows the result. */
  show(run: Run): Promise<Fitted>;
}

/** One tab. */
export interface Panel {
  /** Throws if there is nothing to fit, or an option is wrong. */
  job(): Promise<Job>;
  /** Takes a file that was dropped or chosen. */
  load(file: File): Promise<void>;
}

/** Not a mistake: the page only waits for data. */
export class NoDataYet extends Error {}
