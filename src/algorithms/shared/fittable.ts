import { count, InputError, NotFittedError } from '../../core/errors.js';
import type { Warning } from '../../core/types.js';
import type { CommonSettings } from './options.js';
import type { FitReport } from './saving.js';

export function warnOnConsole({ code, message }: Warning): void {
  console.warn(`gpu-em (${code}): ${message}`);
}

/** Passes on a call's warnings, and keeps them. */
export class WarningLog {
  readonly warnings: Warning[] = [];

  constructor(private readonly onWarning: (warning: Warning) => void = warnOnConsole) {}

  readonly warn = (warning: Warning): void => {
    this.warnings.push(warning);
    this.onWarning(warning);
  };
}

/** The life of every model: unfitted, then fitted by one fit at a time, each all or nothing. */
export abstract class Fittable<Settings extends CommonSettings, Content> {
  protected fitted?: Content & { readonly fit: FitReport };
  private fitting = false;

  protected constructor(
    protected readonly algorithm: string,
    protected readonly settings: Settings,
  ) {}

  /** The iterations that the kept fit ran. */
  get nIter(): number {
    return this.current.fit.nIter;
  }

  /** Whether the kept fit stopped because of `tol`. */
  get converged(): boolean {
    return this.current.fit.converged;
  }

  /** The back end that really ran the fit. */
  get backend(): string {
    return this.current.fit.backend;
  }

  /** The last fit's warnings. */
  get warnings(): readonly Warning[] {
    return this.fitted?.fit.warnings ?? [];
  }

  protected get current(): Content & { readonly fit: FitReport } {
    if (this.fitted) return this.fitted;
    throw new NotFittedError(
      `This ${this.algorithm} is not fitted yet. Await its fit(data) first.`,
    );
  }

  /** Call `endFit` after it, however the fit ends. */
  protected beginFit(onWarning?: (warning: Warning) => void): WarningLog {
    if (this.fitting) {
      throw new InputError(
        `This ${this.algorithm} is already being fitted. Await that fit, or use a second model.`,
      );
    }
    this.fitting = true;
    return new WarningLog(onWarning);
  }

  /** Takes on what a whole fit learned. */
  protected keep(content: Content, report: FitReport, log: WarningLog): void {
    const { maxIter, tol } = this.settings;
    if (!report.converged && tol > 0) {
      const message = `${this.algorithm} did not converge in ${count(maxIter, 'iteration')}. Raise maxIter or tol.`;
      log.warn({ code: 'not-converged', message });
    }
    this.commit(content, report, log);
  }

  /** Gives the last warnings, and takes on `content` once nothing can fail any more. */
  protected commit(content: Content, report: FitReport, { warn, warnings }: WarningLog): void {
    report.warnings.forEach(warn);
    this.fitted = { ...content, fit: { ...report, warnings } };
  }

  protected endFit(): void {
    this.fitting = false;
  }
}
