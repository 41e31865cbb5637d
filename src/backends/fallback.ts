import { BackendError } from '../core/errors.js';
import type { BackendChoice, BackendName, Warning } from '../core/types.js';
import type { Backend } from './backend.js';
import { type Demand, fastestBackend, namedBackend } from './choice.js';

export interface Placement {
  readonly choice: BackendChoice;
  readonly demand: Demand;
  readonly warn: (warning: Warning) => void;
  /** Where the data already is. */
  readonly home?: Backend;
}

/** Runs a job on the right back end. With `'auto'`, one that a device fails begins again on the next. */
export async function onBackend<Result>(
  { choice, demand, warn, home }: Placement,
  attempt: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  if (choice !== 'auto') return attempt(home ?? (await namedBackend(choice)));
  const failed: BackendName[] = [];
  for (let backend = home ?? (await fastestBackend(demand)); ; ) {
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
