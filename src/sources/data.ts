import type { Cells, DataRecord, HostData } from '../data/forms.js';
import type { Stream } from '../data/stream.js';

/** Data kept on a device, for many fits and predictions. */
export interface Upload {
  readonly rows: number;
  readonly columns: number;
  /** If it was made from records, or with `columns`. */
  readonly columnNames?: readonly string[];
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
export type Data<Row = DataRecord> = HostData<Row> | Upload | Stream | Cluster;

/** The same for a mixture, whose rows may hold levels. */
export type MixedData = Data<DataRecord | Cells>;
