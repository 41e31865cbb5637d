import { BackendError, messageOf } from '../../core/errors.js';
import type { AdapterTraits } from '../../core/kernel.js';
import type { Task } from '../../core/task.js';
import type { BackendName } from '../../core/types.js';
import { Commands } from './commands.js';
import type { Driver, TileLimits } from './driver.js';
import { MemoryPool } from './memory-pool.js';
import { ProgramCache } from './program-cache.js';

/** Software renderers are a thousand times slower, and must still answer an abort promptly. */
const SOFTWARE_TILE: TileLimits = { floats: 2 ** 21, work: 2 ** 23 };

/** One GPU, shared by every model that runs on it. */
export class Device {
  readonly pool: MemoryPool;
  readonly programs: ProgramCache;
  /** Only where tuned shaders run. Tensor cores count once they have been checked. */
  traits?: AdapterTraits;
  /** How many times it has summed rows by tuned shaders. */
  iterations = 0;
  private lastTurn: Promise<unknown> = Promise.resolve();
  private users = 0;

  constructor(
    readonly name: BackendName,
    readonly driver: Driver,
    readonly tile: TileLimits = driver.hardware ? driver.tile : SOFTWARE_TILE,
  ) {
    this.traits = driver.traits && { ...driver.traits, tensorCores: false };
    this.pool = new MemoryPool(driver);
    this.programs = new ProgramCache(driver);
  }

  /**
   * Runs `work` alone on the device. Callers take turns, which bounds the scratch memory. An abort of
   * `task` ends a turn between two of its submissions.
   */
  turn<Result>(work: (commands: Commands) => Promise<Result>, task?: Task): Promise<Result> {
    const turn = this.lastTurn.then(async () => {
      const commands = new Commands(this.driver, this.pool, this.programs, task);
      try {
        return await this.driver.guard(async () => work(commands));
      } catch (error) {
        // An abort is no failure of the device.
        await task?.checkpoint();
        throw new BackendError(
          `The ${this.name} back end failed on ${this.driver.description}: ${messageOf(error)}. ` +
            "Try again, or with less data, or with backend: 'cpu'.",
        );
      } finally {
        this.pool.giveBack(commands.borrowed);
      }
    });
    this.lastTurn = turn.catch(() => undefined);
    return turn;
  }

  /** Keeps scratch memory between turns, until every holder has called what this returns. */
  hold(): () => void {
    this.users++;
    return (): void => {
      if (--this.users > 0) return;
      this.pool.drain();
      this.driver.rest();
    };
  }

  /** Holds the device for the length of `work`. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    const release = this.hold();
    try {
      return await work();
    } finally {
      release();
    }
  }
}
