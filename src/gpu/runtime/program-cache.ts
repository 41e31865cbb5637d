import type { Dispatch, Driver, Launch, Program } from './driver.js';

const MOST_PROGRAMS = 128;

/** Compiled kernels, by their constants. The one unused for longest makes room for a new one. */
export class ProgramCache {
  private readonly programs = new Map<string, Promise<Program>>();

  constructor(private readonly driver: Driver) {}

  get size(): number {
    return this.programs.size;
  }

  /** The programs of some launches, far fewer than `MOST_PROGRAMS`, compiled side by side. */
  get(launches: readonly (Launch | Dispatch)[]): Promise<Program[]> {
    return Promise.all(launches.map((launch) => this.find(launch)));
  }

  private find(launch: Launch | Dispatch): Promise<Program> {
    const key =
      'shader' in launch
        ? launch.shader.key
        : launch.kernel.name + JSON.stringify(launch.constants) + this.driver.variant(launch);
    const program = this.programs.get(key) ?? this.compile(key, launch);
    this.programs.delete(key);
    this.programs.set(key, program);
    return program;
  }

  private async compile(key: string, launch: Launch | Dispatch): Promise<Program> {
    try {
      // Evict first: GL programs draw with the vertices of whichever was built last.
      await this.evict();
      return await this.driver.compile(launch);
    } catch (error) {
      this.programs.delete(key);
      throw error;
    }
  }

  private async evict(): Promise<void> {
    if (this.programs.size < MOST_PROGRAMS) return;
    const [key, oldest] = Array.from(this.programs)[0];
    this.programs.delete(key);
    (await oldest).destroy();
  }
}
