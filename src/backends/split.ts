import { type Task, together } from '../core/task.js';
import type { Frame } from '../data/frame.js';
import type { Grid } from '../data/grid.js';
import type { Backend, Processor, Resident } from './backend.js';
import type { Runner } from './pass.js';

/** The rows from `first` to `end`, on one device. */
interface Share {
  readonly first: number;
  readonly end: number;
  readonly resident: Resident;
}

function atOnce(shares: readonly Share[], runners: readonly Runner[]): Runner {
  return {
    shares: runners,
    async each(pass, job, visit) {
      await together(
        runners.map((runner, i) =>
          runner.each(pass, job, (result, firstRow) => visit(result, shares[i].first + firstRow)),
        ),
      );
    },
  };
}

/** Devices that take equal shares of the rows. Shares by speed would change the bits in every run. */
export class Split implements Processor {
  readonly name: string;
  readonly device: string;

  constructor(readonly members: readonly Backend[]) {
    this.name = members.map(({ name }) => name).join('+');
    this.device = members.map(({ device }) => device).join(' + ');
  }

  get lost(): boolean {
    return this.members.some(({ lost }) => lost);
  }

  hold(): () => void {
    const releases = this.members.map((member) => member.hold?.());
    return () => {
      for (const release of releases) release?.();
    };
  }

  async load({ rows, columns, values }: Grid, frame: Frame, loading: Task): Promise<Resident> {
    const loaded: Share[] = [];
    const dispose = (): void => {
      for (const { resident } of loaded) resident.dispose();
    };
    const border = (i: number): number => Math.ceil((rows * i) / this.members.length);
    try {
      for (let i = 0; i < this.members.length; i++) {
        const [first, end] = [border(i), border(i + 1)];
        if (first === end) continue;
        const own = values.subarray(first * columns, end * columns);
        const grid = { rows: end - first, columns, values: own };
        loaded.push({ first, end, resident: await this.members[i].load(grid, frame, loading) });
      }
    } catch (error) {
      dispose();
      throw error;
    }
    const weighted: Resident['weighted'] = (weights, task, work) => {
      const lend = (runners: Runner[]): ReturnType<typeof work> => {
        if (runners.length === loaded.length) return work(atOnce(loaded, runners));
        const { first, end, resident } = loaded[runners.length];
        return resident.weighted(weights.subarray(first, end), task, (runner) =>
          lend([...runners, runner]),
        );
      };
      return lend([]);
    };
    return { frame, weighted, dispose };
  }
}
