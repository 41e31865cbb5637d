import type { Backend } from '../backends/backend.js';
import { backendSchema, matches } from '../backends/choice.js';
import { callEntries } from '../core/call-options.js';
import { InputError } from '../core/errors.js';
import { categoricalSchema, missingSchema, namesSchema, parse } from '../core/schema.js';
import { Task } from '../core/task.js';
import type { BackendChoice, CallOptions } from '../core/types.js';
import type { Cells, DataRecord, HostData } from '../data/forms.js';
import { frameInTurns } from '../data/frame.js';
import { ownWeights } from '../data/grid.js';
import { type CodedLevels, Reader } from '../data/reader.js';
import { summarize, type Table } from '../data/table.js';
import { isPlain, type View } from '../data/view.js';
import type { Upload } from './data.js';
import { MemoryRows } from './memory-rows.js';
import {
  type DataRequest,
  gridSource,
  Prepared,
  placeLasting,
  type Source,
  tableSource,
} from './place.js';

/** Taken by `upload`. */
export interface UploadOptions extends CallOptions {
  /** Default `'auto'`. Models that read the upload run there. */
  backend?: BackendChoice;
  /** The keys to take from records, or the names of other data's columns. Default: the numeric keys. */
  columns?: readonly string[];
  /** The names or indices of columns of categories, for a mixture with that option. */
  categorical?: readonly (string | number)[];
  /** `'marginalize'` lets it hold missing cells, for models with that option. Default `'error'`. */
  missing?: 'error' | 'marginalize';
}

export class UploadedRows extends Prepared implements Upload {
  readonly rows: number;
  readonly columns: number;
  readonly backend: string;
  private held?: MemoryRows;
  /** Counts the calls that are using the rows, and one more until `dispose`. */
  private users = 1;

  constructor(
    held: MemoryRows,
    readonly columnNames?: readonly string[],
    readonly levels?: CodedLevels,
  ) {
    super();
    this.held = held;
    this.rows = held.summary.rows;
    this.columns = held.summary.columns;
    this.backend = held.backend.name;
  }

  get content(): MemoryRows {
    if (this.held) return this.held;
    throw new InputError('This upload was disposed. Call upload() again.');
  }

  isKeyed(): boolean {
    return true;
  }

  isInMemory(): boolean {
    return true;
  }

  dispose(): void {
    if (this.held) this.leave(this.held);
    this.held = undefined;
  }

  async sourceFor(request: DataRequest, view: View): Promise<Source> {
    const { choice, sampleWeight, ignoresAlpha, task, frame } = request;
    const held = this.content;
    const home = held.backends;
    if (!matches(home, choice)) {
      const devices = home.map(({ device }) => device).join(' + ');
      throw new InputError(
        `The data was uploaded to ${this.backend} (${devices}), but the model names another ` +
          "back end. Give upload() the model's backend, or leave the model's out.",
      );
    }
    // The device holds the rows as they were given, so any other view of them goes up for this call.
    if (!isPlain(view)) return { ...(await gridSource(held.table, request, view)), home };
    const isReweighted = sampleWeight ?? (ignoresAlpha && held.table.totalWeight < this.rows);
    const table = isReweighted ? await summarize(held.table, sampleWeight, task) : held.table;
    const open = async (backends: readonly Backend[]): Promise<MemoryRows> => {
      // The upload may have been disposed since this call began.
      if (backends !== home || this.users === 0) {
        return MemoryRows.load(table, frame ?? held.frame, backends, task);
      }
      this.users++;
      return held
        .lend(table, task, () => this.leave(held))
        .catch((error: unknown) => {
          this.leave(held);
          throw error;
        });
    };
    return { summary: table, frame: held.frame, home, open };
  }

  private leave(held: MemoryRows): void {
    if (--this.users === 0) held.release();
  }
}

/** Checks the rows, and copies them if the caller could still change them. */
export async function ownTable(
  data: HostData<DataRecord | Cells>,
  reader: Reader,
  sampleWeight: ArrayLike<number> | undefined,
  task: Task,
): Promise<Table> {
  const grid = await reader.read(data, task);
  const owned = grid.borrowed ? { ...grid, values: grid.values.slice() } : grid;
  const { allowsGaps } = reader.reading;
  return summarize({ ...owned, allowsGaps }, sampleWeight ?? ownWeights(grid), task);
}

/** Checks `data` and copies it to a device once. Pass the result wherever data is taken. */
export async function upload(
  data: HostData<DataRecord | Cells>,
  options?: UploadOptions,
): Promise<Upload> {
  const entries = {
    backend: backendSchema(),
    columns: namesSchema(),
    categorical: categoricalSchema(),
    missing: missingSchema(),
    ...callEntries(),
  };
  const {
    backend: choice,
    columns,
    categorical,
    missing,
    signal,
  } = parse<UploadOptions & { backend: BackendChoice }>('upload', entries, options);
  const task = new Task(signal);
  const reader = new Reader({ columns, categorical, allowsGaps: missing === 'marginalize' });
  const table = await ownTable(data, reader, undefined, task);
  const source = tableSource(table, task, await frameInTurns(table, task));
  return new UploadedRows(await placeLasting(source, choice), reader.names, reader.levels);
}
