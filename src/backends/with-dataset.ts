import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { BackendChoice, Warning } from '../core/types.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { readGrid } from '../data/grid.js';
import { summarize, type Table } from '../data/table.js';
import { type Demand, matches } from './choice.js';
import { Dataset } from './dataset.js';
import { onBackend } from './fallback.js';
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
    return onBackend({ ...request, demand: request.assess(table), home }, (backend) =>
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
  const { sampleWeight, task } = request;
  const table = await summarize(await readGrid(data, task), sampleWeight, task);
  const wanted = request.assess(table);
  const frame = request.frame ?? frameOfRows(table);
  // No work keeps `'auto'` on the CPU.
  const demand = frame.tooWide ? { work: 0 } : wanted;
  return onBackend({ ...request, demand }, (backend) =>
    Dataset.of(table, backend, task, work, frame),
  );
}
