import { existsSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import * as v from 'valibot';
import { InputError, type Progress } from '../../../index.js';
import { type Input, loadSaved } from '../../files/input.js';
import { write } from '../../files/output.js';
import { note } from '../../files/terminal.js';
import { Text } from '../../files/text.js';
import type { ModelSpec } from './model-spec.js';
import type { TrainingData } from './training-data.js';

const FORMAT = 'gpu-em checkpoint';

const SCHEMA = v.object({
  format: v.literal(FORMAT),
  version: v.literal(1),
  job: v.record(v.string(), v.unknown()),
  iteration: v.pipe(v.number(), v.integer(), v.minValue(1)),
  parameters: v.objectWithRest(
    {
      categories: v.optional(v.unknown()),
      noiseWeight: v.optional(v.number()),
      noiseBox: v.optional(v.unknown()),
    },
    v.array(v.unknown()),
  ),
});

async function parse(input: Input): Promise<v.InferOutput<typeof SCHEMA>> {
  return v.parse(SCHEMA, await (await Text.of(input)).json());
}

/** A file that holds a fit's latest parameters, from which the same fit can go on. */
export class Checkpoint {
  /** How many iterations earlier runs have done. */
  done = 0;
  /** A resumed fit must repeat these settings. Only `backend`, `maxIter` and `tol` may change. */
  private readonly job: Record<string, unknown>;

  constructor(
    private readonly path: string,
    private readonly spec: ModelSpec,
    { columns, rows }: TrainingData,
    standardize: boolean,
  ) {
    const { backend: _, maxIter: __, tol: ___, ...options } = spec.options;
    const [command, k] = [spec.method.command, spec.counts[0]];
    this.job = { command, k, columns, rows, standardize, ...options };
  }

  /** Returns what remains to be fitted, which is everything if there is no file yet. */
  async resume(): Promise<ModelSpec> {
    const { path, spec } = this;
    if (!existsSync(path)) {
      note(`There is no ${path} yet, so the fit starts afresh.`);
      return spec;
    }
    const { job, iteration, parameters } = await loadSaved(path, 'a file from --checkpoint', parse);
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
    const maxIter = Number(spec.options.maxIter ?? spec.method.maxIter) - iteration;
    if (maxIter < 1)
      throw new InputError(`${path} is at iteration ${iteration}. Raise --max-iter.`);
    note(`Resuming after iteration ${iteration}.`);
    this.done = iteration;
    return { ...spec, start: parameters, options: { ...spec.options, maxIter } };
  }

  /** The last allowed iteration is not saved, since a resumed fit must run at least one. */
  async save({ iteration, maxIter, parameters }: Progress<unknown>): Promise<void> {
    if (iteration === maxIter) return;
    const progress = { iteration: this.done + iteration, parameters: await parameters() };
    const content = { format: FORMAT, version: 1, job: this.job, ...progress };
    await write(this.path, `${JSON.stringify(content)}\n`);
  }
}
