import { BackendError } from '../core/errors.js';
import type { BackendChoice, Warning } from '../core/types.js';
import type { Processor } from './backend.js';
import { type Demand, fastestBackend, namedProcessor } from './choice.js';

export interface Placement {
  readonly choice: BackendChoice;
  readonly demand: Demand;
  readonly warn: (warning: Warning) => void;
  /** Where the data already is. */
  readonly home?: Processor;
}

/** Runs a job on the right back end. With `'auto'`, one that a device fails begins again on the next. */
export async function onBackend<Result>(
  { choice, demand, warn, home }: Placement,
  attempt: (backend: Processor) => Promise<Result>,
): Promise<Result> {
  if (choice !== 'auto') return attempt(home ?? (await namedProcessor(choice)));
  const failed: string[] = [];
  for (let backend = home ?? (await fastestBackend(demand, failed, warn)); ; ) {
    try {
      return await attempt(backend);
    } catch (error) {
      if (backend.name === 'cpu' || !(error instanceof BackendError)) throw error;
      failed.push(backend.name);
      backend = await fastestBackend(demand, failed);
      warn({ code: 'fallback', message: `Starting again on ${backend.name}. ${error.message}` });
    }
  }
}
