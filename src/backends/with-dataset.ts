import { BackendError, InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { BackendChoice, BackendName, Warning } from '../core/types.js';
import type { Frame } from '../data/frame.js';
import { readGrid } from '../data/grid.js';
import { summarize, type Table } from '../data/table.js';
import type { Backend } from './backend.js';
import { type Demand, fastestBackend, matches, namedBackend } from './choice.js';
import { Dataset } from './dataset.js';
import { type Data, UploadedRows } from './upload.js';

/** A call's wishes for its data. */
export interface Request {
  readonly choice: BackendChoice;
  readonly task: Task;
  readonly sampleWeight?: ArrayLike<number>;
  /** By default, the data's own. */
  readonly frame?: Frame;
  /** Refuses a table that the call cannot use, before a device is touched, or sizes up the job. */
  readonly assess: (table: Table) => Demand;
  readonly warn: (warning: Warning) => void;
}

type Work<Result> = (data: Dataset) => Promise<Result>;

/** With `'auto'`, a job that a device fails begins again on the next back end. */
async function withFallback<Result>(
  first: Backend,
  demand: Demand,
  { choice, warn }: Request,
  attempt: (backend: Backend) => Promise<Result>,
): Promise<Result> {
  const failed: BackendName[] = [];
  for (let backend = first; ; ) {
    try {
      return await attempt(backend);
    } catch (error) {
      if (choice !== 'auto' || backend.name === 'cpu' || !(error instanceof BackendError))
        throw error;
      failed.push(backend.name);
      backend = await fastestBackend(demand, failed);
      warn({ code: 'fallback', message: `Starting again on ${backend.name}. ${error.message}` });
    }
  }
}

function withUpload<Result>(
  upload: UploadedRows,
  request: Request,
  work: Work<Result>,
): Promise<Result> {
  const { choice, sampleWeight, task, frame } = request;
  return upload.use(async ({ table: unweighted, backend: home, resident }) => {
    if (!matches(home, choice)) {
      throw new InputError(
        `The data was uploaded to ${home.name} (${home.device}), but the model names another ` +
          "back end. Give upload() the model's backend, or leave the model's out.",
      );
    }
    const table = sampleWeight ? await summarize(unweighted, sampleWeight, task) : unweighted;
    return withFallback(home, request.assess(table), request, (backend) =>
      backend === home
        ? Dataset.over(resident, table, home, task, work)
        : Dataset.of(table, backend, task, work, frame),
    );
  });
}

/** Checks `data`, puts it on the right back end, and lends it to `work`. */
export async function withDataset<Result>(
  data: Data,
  request: Request,
  work: Work<Result>,
): Promise<Result> {
  if (data instanceof UploadedRows) return withUpload(data, request, work);
  const { choice, sampleWeight, task, frame } = request;
  const table = await summarize(await readGrid(data, task), sampleWeight, task);
  const demand = request.assess(table);
  const first = await (choice === 'auto' ? fastestBackend(demand) : namedBackend(choice));
  return withFallback(first, demand, request, (backend) =>
    Dataset.of(table, backend, task, work, frame),
  );
}
