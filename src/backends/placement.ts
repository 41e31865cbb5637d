import { BackendError } from '../core/errors.js';
import type { BackendChoice, Warning } from '../core/types.js';
import { type Backend, jointFacts } from './backend.js';
import { type Demand, fastestBackend, namedBackend, namedIn } from './choice.js';
import { cpuBackend } from './host-backend.js';

/** What is known of the rows that are to be placed. */
interface Constraints {
  /** Where they already are. */
  readonly home?: readonly Backend[];
  /** Whether float32 would lose too much of them. */
  readonly needsFloat64?: boolean;
}

/** One call's choice of back ends. With `'auto'`, a job that a device fails begins again on the next. */
export class Placement {
  private chosen: readonly Backend[] = [];
  private readonly failed: string[] = [];
  private failure?: BackendError;

  constructor(
    private readonly choice: BackendChoice,
    private readonly demand: Demand,
    private readonly warn?: (warning: Warning) => void,
  ) {}

  /** The back ends for the next attempt. Several of them split the rows. */
  async choose({ home, needsFloat64 }: Constraints = {}): Promise<readonly Backend[]> {
    const { choice, demand, failed, failure, warn } = this;
    if (home && !failure) this.chosen = home;
    else if (choice !== 'auto') this.chosen = await Promise.all(namedIn(choice).map(namedBackend));
    else if (needsFloat64) this.chosen = [cpuBackend];
    else this.chosen = [await fastestBackend(demand, failed, failure ? undefined : warn)];
    if (failure) {
      const message = `Starting again on ${this.chosen[0].name}. ${failure.message}`;
      warn?.({ code: 'fallback', message });
    }
    return this.chosen;
  }

  /** Runs `attempt`, which calls `choose`, until it ends with no failure that another device could mend. */
  async retrying<Result>(attempt: () => Promise<Result>): Promise<Result> {
    for (;;) {
      try {
        return await attempt();
      } catch (error) {
        const mayMove = this.choice === 'auto' && this.chosen.some(({ gpu }) => gpu);
        if (!mayMove || !(error instanceof BackendError)) throw error;
        this.failed.push(jointFacts(this.chosen).name);
        this.failure = error;
      }
    }
  }
}
