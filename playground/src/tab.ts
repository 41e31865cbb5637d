import type { BackendChoice, Progress, Warning } from 'gpu-em';
import type { Screen } from './page/screen.js';

/** Where a fit runs, and whom it tells. */
export interface Run {
  readonly backend: BackendChoice;
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress<unknown>) => unknown;
  readonly onWarning: (warning: Warning) => void;
}

/** What a model says of its fit. A palette says neither. */
export interface Fitted {
  readonly backend?: string;
  readonly nIter?: number;
}

/** Some data that is ready to be fitted, with the options that the form has. */
export interface Job {
  /** Fits, and shows nothing: what a race times. */
  fit(run: Run): Promise<Fitted>;
  /** Fits, and shows the result. Only a patient run may be slowed down to be watched. */
  show(run: Run, isPatient: boolean): Promise<Fitted>;
}

export interface Tab {
  /** Adds the files to the tab's data. If it rejects, nothing has changed. */
  open(files: readonly File[]): Promise<void>;
  /** Reads the chosen data, and shows it as it is before a fit. */
  prepare(screen: Screen): Promise<Job>;
}

/** Not a mistake: the page only waits for data. */
export class NoDataYet extends Error {}
