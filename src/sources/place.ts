import type { Backend } from '../backends/backend.js';
import { cpuBackend } from '../backends/host-backend.js';
import { Placement } from '../backends/placement.js';
import { isList } from '../core/arrays.js';
import { InputError } from '../core/errors.js';
import type { Task } from '../core/task.js';
import type { BackendChoice, Warning } from '../core/types.js';
import { numericColumns, type OnUnseen, unseenWarning } from '../data/categories.js';
import { type Frame, frameInTurns } from '../data/frame.js';
import { type Category, type Grid, ownWeights } from '../data/grid.js';
import { iteratorMethod } from '../data/iterator-method.js';
import { columnName, type Layout, layoutOf, type TableSettings } from '../data/layout.js';
import { type CodedLevels, type HeldColumns, Reader } from '../data/reader.js';
import { scalingOf } from '../data/scaling.js';
import type { Sphere } from '../data/sphere.js';
import type { Stream } from '../data/stream.js';
import type { Survey } from '../data/survey.js';
import { type Summary, summarize, type Table } from '../data/table.js';
import { inView, type View } from '../data/view.js';
import type { MixedData } from './data.js';
import { findCategories } from './levels.js';
import { MemoryRows } from './memory-rows.js';
import { Rows, using } from './rows.js';

/** Checked rows, which `open` puts on back ends for one call. */
export interface Source<Opened extends Rows = Rows> extends Survey {
  /** The back ends that already hold an upload. For a cluster the list is empty. */
  readonly home?: readonly Backend[];
  open(backends: readonly Backend[]): Promise<Opened>;
}

/** What a call wants of its data. */
export interface DataRequest {
  readonly choice: BackendChoice;
  readonly task: Task;
  readonly sampleWeight?: ArrayLike<number>;
  /** How to read the table. */
  readonly settings?: TableSettings;
  /** How a fitted model read its own. This overrules the columns and scaling of `settings`. */
  readonly layout?: Layout;
  /** The frame of a fitted model. Without it, the data gets a frame of its own. */
  readonly frame?: Frame;
  /** The metric for which the rows must become unit vectors. */
  readonly sphere?: Sphere;
  /** Whether the call gives a result for each row. */
  readonly perRow?: boolean;
  /** Whether a picture's pixels all weigh 1, as the passes with a result for each row expect. */
  readonly ignoresAlpha?: boolean;
  /** If the call needs all rows in memory, the name of what needs them. */
  readonly needsMemory?: string;
  /** Told the shape of rows in memory, before they are checked. */
  readonly onShape?: (shape: Grid) => void;
  /** Told of levels that `layout` does not have, and of its keys that the data does not. */
  readonly warn?: (warning: Warning) => void;
}

/** An upload or a cluster: data that was checked before the call. */
export abstract class Prepared implements HeldColumns {
  abstract readonly columns: number;
  abstract readonly columnNames?: readonly string[];
  abstract readonly levels?: CodedLevels;
  abstract isKeyed(): boolean;
  abstract isInMemory(): boolean;
  abstract sourceFor(request: DataRequest, view: View): Promise<Source>;
}

export function tableSource(table: Table, task: Task, frame: Frame): Source<MemoryRows> {
  return {
    summary: table,
    frame,
    open: (backends) => MemoryRows.load(table, frame, backends, task),
  };
}

export async function gridSource(grid: Grid, request: DataRequest, view: View): Promise<Source> {
  const { sampleWeight, ignoresAlpha, task, frame } = request;
  const weights = sampleWeight ?? (ignoresAlpha ? undefined : ownWeights(grid));
  const seen = await inView(grid, view, task);
  request.onShape?.(seen);
  const table = await summarize(seen, weights, task);
  return tableSource(table, task, frame ?? (await frameInTurns(table, task)));
}

async function streamSource(
  stream: Stream,
  reader: Reader,
  request: DataRequest,
  view: View,
): Promise<Source> {
  // Most apps never read a stream.
  const [{ StreamedRows }, { SurveyedStream }, { joinSurveys }] = await Promise.all([
    import('./streamed-rows.js'),
    import('./surveyed-stream.js'),
    import('../data/survey.js'),
  ]);
  const surveyed = await SurveyedStream.of(stream, { ...request, reader, view });
  const { summary, frame: own } = joinSurveys(surveyed.parts);
  const frame = request.frame ?? own;
  const open = async (backends: readonly Backend[]): Promise<Rows> =>
    new StreamedRows(surveyed, summary, frame, backends, request.task);
  return { summary, frame, open };
}

export function checkInMemory(data: MixedData, user: string): void {
  if (typeof data === 'function' || (data instanceof Prepared && !data.isInMemory())) {
    throw new InputError(
      `${user} needs all rows in memory, and cannot read a stream or a cluster. ` +
        'Pass the rows themselves, or a sample of them.',
    );
  }
}

/** What gives the data's source in any view. Data in memory is read only once for that. */
async function viewerOf(
  data: MixedData,
  reader: Reader,
  request: DataRequest,
): Promise<(view: View) => Promise<Source>> {
  const { task, needsMemory } = request;
  if (needsMemory) checkInMemory(data, needsMemory);
  if (data instanceof Prepared) {
    const picked = reader.pick(data);
    return (view) => data.sourceFor(request, { ...view, picked });
  }
  if (typeof data === 'function') return (view) => streamSource(data, reader, request, view);
  const isHostData = isList(data) || 'get' in Object(data) || 'dims' in Object(data);
  if (!needsMemory && !isHostData && iteratorMethod(data)) {
    throw new InputError(
      'The data is an iterable, but rows are read more than once. Pass a function that returns ' +
        'a new iterable of chunks at each call: () => chunks().',
    );
  }
  const grid = await reader.read(data, task);
  return (view) => gridSource(grid, request, view);
}

/** An upload or a cluster may hold gaps that this call does not allow. A new fit needs every column. */
function checkGaps({ observed }: Summary, allowsGaps: boolean, newFit?: Layout): void {
  if (!observed) return;
  if (!allowsGaps) {
    throw new InputError("The rows have missing cells. Give the model missing: 'marginalize' too.");
  }
  const empty = observed.indexOf(0);
  if (!newFit || empty < 0) return;
  throw new InputError(
    `Column ${columnName(newFit, empty)} has no value in any row. Check its name, or leave it out.`,
  );
}

/** A new fit finds its levels and its scaling in the rows as they were given. */
async function learnLayout(
  given: () => Promise<Source>,
  reader: Reader,
  { categorical, standardize, missing }: Partial<TableSettings> = {},
): Promise<Layout> {
  if (!categorical && !standardize) return {};
  const source = await given();
  const { summary } = source;
  checkGaps(summary, missing === 'marginalize', reader);
  const categories =
    categorical &&
    (await using(source.open([cpuBackend]), (rows) => findCategories(rows, categorical, reader)));
  const numeric = numericColumns(summary.columns, categories);
  const { scaling } = layoutOf({ scaling: standardize ? scalingOf(summary) : undefined }, numeric);
  return { categories, scaling };
}

/** Warns once for each column. */
function unseenReporter(reader: Reader, warn: (warning: Warning) => void): OnUnseen {
  const reported = new Set<Category>();
  return (category, code) => {
    if (reported.has(category)) return;
    reported.add(category);
    warn(unseenWarning(category, reader.codebookOf(category.column).decode([code])[0]));
  };
}

/** Checks, names, scales and summarises data of any form. */
export async function read(
  data: MixedData,
  request: DataRequest,
): Promise<Source & { readonly layout: Layout }> {
  const { settings, layout, sphere } = request;
  const allowsGaps = settings?.missing === 'marginalize';
  const { columns, categorical } = settings ?? {};
  // A new fit refuses an empty column, and one chunk of a stream says little of the others.
  const warn = layout && typeof data !== 'function' ? request.warn : undefined;
  const reader = new Reader({ columns, categorical, layout, allowsGaps, warn });
  const sourceIn = await viewerOf(data, reader, request);
  const { categories, scaling } =
    layout ?? (await learnLayout(() => sourceIn({ allowsGaps }), reader, settings));
  const onUnseen = request.warn && unseenReporter(reader, request.warn);
  const source = await sourceIn({ categories, scaling, sphere, allowsGaps, onUnseen });
  checkGaps(source.summary, allowsGaps, layout ? undefined : reader);
  return { ...source, layout: layout ?? { names: reader.names, categories, scaling } };
}

/** The one decision of where rows live. */
export async function place<Opened extends Rows>(
  source: Source<Opened>,
  placement: Placement,
): Promise<Opened> {
  const { home, frame } = source;
  return source.open(await placement.choose({ home, needsFloat64: frame.tooWide }));
}

/** Places the rows and lends them to `work`. If a device fails under `'auto'`, it begins again. */
export function withPlaced<Opened extends Rows, Result>(
  source: Source<Opened>,
  placement: Placement,
  work: (rows: Opened) => Promise<Result>,
): Promise<Result> {
  return placement.retrying(() => using(place(source, placement), work));
}

/** `'auto'` expects rows that serve many calls to see this many multiply-adds for each value. */
const EXPECTED_WORK_PER_VALUE = 1000;

/** Places rows that will serve many calls. */
export function placeLasting(
  source: Source<MemoryRows>,
  choice: BackendChoice,
): Promise<MemoryRows> {
  const { rows, columns } = source.summary;
  return place(source, new Placement(choice, { work: rows * columns * EXPECTED_WORK_PER_VALUE }));
}
