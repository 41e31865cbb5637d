import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { messageOf } from '../../../core/errors.js';
import { InputError, type Progress } from '../../../index.js';
import { Input } from '../../files/input.js';
import { write } from '../../files/output.js';
import { note } from '../../files/terminal.js';
import { Text } from '../../files/text.js';
import type { Plan } from './plan.js';
import type { TrainingData } from './training-data.js';

const FORMAT = 'gpu-em checkpoint';

const SCHEMA = v.object({
  format: v.literal(FORMAT),
  version: v.literal(1),
  job: v.record(v.string(), v.unknown()),
  iteration: v.pipe(v.number(), v.integer(), v.minValue(1)),
  parameters: v.record(v.string(), v.array(v.unknown())),
});

/** A file that holds a fit's latest parameters, from which the same fit can go on. */
export class Checkpoint {
  /** The iterations of earlier runs. */
  done = 0;
  /** What a resumed fit must share with the first. It may stop otherwise, and run elsewhere. */
  private readonly job: Record<string, unknown>;

  constructor(
    private readonly path: string,
    private readonly plan: Plan,
    { columns, rows, scaling }: TrainingData,
  ) {
    const { backend: _, maxIter: __, tol: ___, ...options } = plan.options;
    const [command, k] = [plan.method.command, plan.counts[0]];
    this.job = { command, k, columns, rows, standardize: scaling !== null, ...options };
  }

  /** The rest of the fit. Without the file, that is all of it. */
  async resume(): Promise<Plan> {
    const { path, plan } = this;
    if (!existsSync(path)) {
      note(`There is no ${path} yet, so the fit starts afresh.`);
      return plan;
    }
    const { job, iteration, parameters } = await this.read();
    const changed = Object.keys({ ...job, ...this.job }).find(
      (name) => !isDeepStrictEqual(job[name], this.job[name]),
    );
    if (changed) {
      const [then, now] = [job, this.job].map((one) => JSON.stringify(one[changed]) ?? 'not given');
      throw new InputError(
        `${path} is from another fit: ${changed} was ${then}, and is now ${now}. Repeat that ` +
          'command, or leave out --resume to start afresh.',
      );
    }
    const maxIter = Number(plan.options.maxIter ?? plan.method.maxIter) - iteration;
    if (maxIter < 1)
      throw new InputError(`${path} is at iteration ${iteration}. Raise --max-iter.`);
    note(`Resuming after iteration ${iteration}.`);
    this.done = iteration;
    return { ...plan, start: parameters, options: { ...plan.options, maxIter } };
  }

  /** Not after the last allowed iteration, since a resumed fit runs at least one. */
  async save({ iteration, maxIter, parameters }: Progress<unknown>): Promise<void> {
    if (iteration === maxIter) return;
    const progress = { iteration: this.done + iteration, parameters: await parameters() };
    const content = { format: FORMAT, version: 1, job: this.job, ...progress };
    await write(this.path, `${JSON.stringify(content)}\n`);
  }

  private async read(): Promise<v.InferOutput<typeof SCHEMA>> {
    const input = await Input.open(this.path);
    try {
      return v.parse(SCHEMA, await (await Text.of(input)).json());
    } catch (error) {
      throw new InputError(`${this.path} is not a file from --checkpoint. ${messageOf(error)}`);
    }
  }
}
