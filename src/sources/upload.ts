import type { Processor, Resident } from '../backends/backend.js';
import { backendSchema, fastestBackend, namedProcessor } from '../backends/choice.js';
import { callEntries } from '../core/call-options.js';
import { InputError } from '../core/errors.js';
import { parse } from '../core/schema.js';
import { Task } from '../core/task.js';
import type { BackendChoice, CallOptions } from '../core/types.js';
import type { HostData } from '../data/forms.js';
import { type Frame, frameOfRows } from '../data/frame.js';
import { readGrid } from '../data/grid.js';
import type { Stream } from '../data/stream.js';
import { summarize, type Table } from '../data/table.js';

/** Data kept on a device, for many fits and predictions. */
export interface Upload {
  readonly rows: number;
  readonly columns: number;
  /** Its name, or those of several joined by `+`. */
  readonly backend: string;
  /** Frees both copies, once the calls that are using them have ended. */
  dispose(): void;
}

/** Shards of rows that workers hold, as `connect` from `gpu-em/cluster` gives them. */
export interface Cluster {
  /** Their names, in the order of their rows. */
  readonly shards: readonly string[];
  readonly rows: number;
  readonly columns: number;
  /** If the shards name their columns. */
  readonly columnNames?: readonly string[];
}

/** Whatever a model can read. */
export type Data = HostData | Upload | Stream | Cluster;

/** Taken by `upload`. */
export interface UploadOptions extends CallOptions {
  /** Default `'auto'`. Models that read the upload run there. */
  backend?: BackendChoice;
}

export interface Uploaded {
  readonly table: Table;
  readonly backend: Processor;
  readonly resident: Resident;
}

/** `'auto'` expects an upload to serve this many multiply-adds for each of its values. */
const EXPECTED_WORK_PER_VALUE = 1000;

export class UploadedRows implements Upload {
  readonly rows: number;
  readonly columns: number;
  readonly backend: string;
  private users = 0;
  private content?: Uploaded;

  constructor(content: Uploaded) {
    this.content = content;
    this.rows = content.table.rows;
    this.columns = content.table.columns;
    this.backend = content.backend.name;
  }

  dispose(): void {
    if (this.users === 0) this.content?.resident.dispose();
    this.content = undefined;
  }

  async use<Result>(work: (content: Uploaded) => Promise<Result>): Promise<Result> {
    const { content } = this;
    if (!content) throw new InputError('This upload was disposed. Call upload() again.');
    this.users++;
    try {
      return await work(content);
    } finally {
      if (--this.users === 0 && !this.content) content.resident.dispose();
    }
  }
}

/** Checked rows that no caller can change. */
export async function ownTable(
  data: HostData,
  sampleWeight: ArrayLike<number> | undefined,
  task: Task,
): Promise<Table> {
  const grid = await readGrid(data, task);
  const owned = grid.borrowed ? { ...grid, values: grid.values.slice() } : grid;
  return summarize(owned, sampleWeight, task);
}

/** The back end for rows that will serve many calls. */
export function lastingBackend(
  { values }: Table,
  frame: Frame,
  choice: BackendChoice,
): Promise<Processor> {
  if (choice !== 'auto') return namedProcessor(choice);
  return fastestBackend({ work: frame.tooWide ? 0 : values.length * EXPECTED_WORK_PER_VALUE });
}

/** Checks `data` and copies it to a device once. Pass the result wherever data is taken. */
export async function upload(data: HostData, options?: UploadOptions): Promise<Upload> {
  const entries = { backend: backendSchema(), ...callEntries() };
  const { backend: choice, signal } = parse<CallOptions & { backend: BackendChoice }>(
    'upload',
    entries,
    options,
  );
  const task = new Task(signal);
  const table = await ownTable(data, undefined, task);
  const frame = frameOfRows(table);
  const backend = await lastingBackend(table, frame, choice);
  const resident = await backend.load(table, frame, task);
  return new UploadedRows({ table, backend, resident });
}
