import type { Processor } from '../backends/backend.js';
import { type Demand, matches } from '../backends/choice.js';
import { onBackend } from '../backends/fallback.js';
import { isList } from '../core/arrays.js';
import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { BackendChoice, Warning } from '../core/types.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { readGrid } from '../data/grid.js';
import { iteratorMethod, type Stream } from '../data/stream.js';
import { joinSurveys } from '../data/survey.js';
import { type Summary, summarize } from '../data/table.js';
import { MemoryRows } from './memory-rows.js';
import type { Rows } from './rows.js';
import { StreamedRows } from './streamed-rows.js';
import { SurveyedStream } from './surveyed-stream.js';
import { type Data, UploadedRows } from './upload.js';

/** A call's wishes for its data. */
export interface Request {
  readonly choice: BackendChoice;
  readonly task: Task;
  readonly sampleWeight?: ArrayLike<number>;
  /** By default, the data's own. */
  readonly frame?: Frame;
  /** Refuses rows that the call cannot use, before a device is touched, or sizes up the job. */
  readonly assess: (summary: Summary) => Demand;
  readonly warn: (warning: Warning) => void;
  /** Whether the call gives a result for each row. */
  readonly perRow?: boolean;
}

type Work<Result, Given = MemoryRows> = (data: Given) => Promise<Result>;

/** Rows that other machines hold. */
export abstract class Remote {
  abstract lend<Result>(request: Request, work: Work<Result, Rows>): Promise<Result>;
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
    return onBackend({ ...request, demand: request.assess(table), home }, (backend) =>
      backend === home
        ? MemoryRows.over(resident, table, home, task, work)
        : MemoryRows.of(table, backend, task, work, frame),
    );
  });
}

function onSuitable<Result>(
  request: Request,
  summary: Summary,
  frame: Frame,
  attempt: (backend: Processor) => Promise<Result>,
): Promise<Result> {
  const wanted = request.assess(summary);
  // No work keeps `'auto'` on the CPU.
  return onBackend({ ...request, demand: frame.tooWide ? { work: 0 } : wanted }, attempt);
}

async function withStream<Result>(
  stream: Stream,
  request: Request,
  work: Work<Result, Rows>,
): Promise<Result> {
  const { sampleWeight, task } = request;
  const surveyed = await SurveyedStream.of(stream, sampleWeight, task);
  const { summary, frame: own } = joinSurveys(surveyed.parts);
  const frame = request.frame ?? own;
  return onSuitable(request, summary, frame, async (backend) => {
    const release = backend.hold?.();
    try {
      return await work(new StreamedRows(surveyed, summary, frame, backend, task));
    } finally {
      release?.();
    }
  });
}

export function checkInMemory(data: Data, user: string): void {
  if (typeof data === 'function' || data instanceof Remote) {
    throw new InputError(
      `${user} needs all rows in memory, and cannot read a stream or a cluster. ` +
        'Pass the rows themselves, or a sample of them.',
    );
  }
}

/** Checks data that `user` needs in memory, puts it on the right back end, and lends it to `work`. */
export async function withDataset<Result>(
  data: Data,
  request: Request,
  work: Work<Result>,
  user = 'This call',
): Promise<Result> {
  checkInMemory(data, user);
  if (data instanceof UploadedRows) return withUpload(data, request, work);
  const { sampleWeight, task } = request;
  const table = await summarize(await readGrid(data, task), sampleWeight, task);
  const frame = request.frame ?? frameOfRows(table);
  return onSuitable(request, table, frame, (backend) =>
    MemoryRows.of(table, backend, task, work, frame),
  );
}

/** The same, for work that can read its rows from anywhere. */
export async function withRows<Result>(
  data: Data,
  request: Request,
  work: Work<Result, Rows>,
): Promise<Result> {
  if (typeof data === 'function') return withStream(data, request, work);
  if (data instanceof Remote) return data.lend(request, work);
  if (!isList(data) && !('get' in Object(data)) && iteratorMethod(data)) {
    throw new InputError(
      'The data is an iterable, but rows are read more than once. Pass a function that returns ' +
        'a new iterable of chunks at each call: () => chunks().',
    );
  }
  return withDataset(data, request, work);
}
