import type { Demand } from '../../backends/choice.js';
import { toRows } from '../../core/arrays.js';
import { arrayCopy, parse } from '../../core/schema.js';
import type { CallOptions, FitOptions } from '../../core/types.js';
import type { Numbers } from '../../data/forms.js';
import { readRow } from '../../data/one-row.js';
import type { Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { CentersModel } from '../shared/centers-model.js';
import { type CentersState, centersState, readCenters } from '../shared/centers-state.js';
import { centersOf, distanceCost, nearestOfRow } from '../shared/distances.js';
import { iterate, type Outcome, reportTo, type Step } from '../shared/iterate.js';
import type { Learned } from '../shared/model.js';
import { fitWork } from '../shared/options.js';
import { type LoadOptions, load, type SavedModel } from '../shared/saving.js';
import { flatBandwidth, gaussianBandwidth } from './bandwidth.js';
import {
  type Basins,
  basinLabels,
  isOrphan,
  learnBasins,
  readBasins,
  saveBasins,
  withOrphans,
} from './basins.js';
import { labelRows } from './labels.js';
import { mergeModes } from './modes.js';
import {
  bandwidthSchema,
  checkOptions,
  type MeanShiftOptions,
  type MeanShiftSettings,
} from './options.js';
import { binSeeds, rowSeeds, type Seeds } from './seeds.js';
import { SplitAscent } from './split-ascent.js';

const NAME = 'MeanShift';

/** What `onProgress` can read during mean shift. */
export interface MovingPoints {
  /** Where each row has climbed to, or, with `seeds` or `binSeeding`, each seed. */
  readonly points: number[][];
}

type MeanShiftResults = { readonly bandwidth: number; readonly basins?: Basins };

function withBasins(
  state: CentersState<MeanShiftResults>,
  basins: Basins,
): CentersState<MeanShiftResults> {
  return {
    ...state,
    rowWork: distanceCost(basins.points).work,
    parameters: { ...state.parameters, basins },
    describe: () => ({ ...state.describe(), ...saveBasins(basins, state.job) }),
  };
}

function readState(
  parameters: object,
  { predictBy }: MeanShiftSettings,
): CentersState<MeanShiftResults> {
  const entries = { centers: arrayCopy(), bandwidth: bandwidthSchema() };
  const plain = ({
    centers,
    bandwidth,
  }: {
    centers: unknown[];
    bandwidth: number;
  }): CentersState<MeanShiftResults> =>
    centersState(readCenters(centers, 'centers', centers.length), { bandwidth });
  if (predictBy === 'nearest') return plain(parse(NAME, entries, parameters, 'parameter'));
  const all = { ...entries, basinRows: arrayCopy(), basinLabels: arrayCopy() };
  const given = parse(NAME, all, parameters, 'parameter');
  const state = plain(given);
  return withBasins(state, readBasins(given, state.job));
}

function movingPoints(
  { table }: MemoryRows,
  { ofRow }: Seeds,
  { positions }: SplitAscent,
): MovingPoints {
  const { columns, values } = table;
  const rows = toRows(positions.points, columns);
  if (!ofRow) return { points: rows };
  const unmoved = (row: number): number[] =>
    Array.from(values.subarray(row * columns, (row + 1) * columns));
  return {
    points: Array.from(ofRow, (point, row) => (point < 0 ? unmoved(row) : rows[point].slice())),
  };
}

/** Mean shift: points climb the data's density, and each peak that they reach is a cluster. */
export class MeanShift extends CentersModel<MeanShiftSettings, MeanShiftResults, MovingPoints> {
  constructor(options?: MeanShiftOptions) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify`, as text or parsed. */
  static load(json: string | object, options?: LoadOptions): MeanShift {
    return load(NAME, json, options, (saved) => {
      const model = new MeanShift(saved.options);
      return model.restore(readState(saved.parameters, model.settings), saved);
    });
  }

  /** The bandwidth that was given, or estimated. */
  get bandwidth(): number {
    return this.state.parameters.bandwidth;
  }

  /** Each row's nearest mode, or with `predictBy: 'basin'` the mode that the rows about it climbed to. */
  override async predict(data: Data, options?: CallOptions): Promise<Int32Array> {
    const { predictBy, clusterAll } = this.settings;
    if (predictBy === 'nearest') return super.predict(data, options);
    return this.perRow(data, options, async (rows, { job, parameters }) => {
      const labels = await basinLabels(rows, parameters.basins as Basins);
      return clusterAll ? labels : withOrphans(rows, labels, job, parameters.bandwidth);
    });
  }

  /** The label that `predict` gives one row, at once: in float64, on this thread. */
  override predictOne(row: Numbers): number {
    const { predictBy, clusterAll } = this.settings;
    if (predictBy === 'nearest') return super.predictOne(row);
    const { job, columns, parameters } = this.state;
    const values = readRow(row, columns);
    if (!clusterAll && isOrphan(values, job, parameters.bandwidth)) return -1;
    const { points, labels } = parameters.basins as Basins;
    return labels[nearestOfRow(values, points).label];
  }

  /** The model as `load` reads it. `JSON.stringify(model)` calls this. */
  override toJSON(): SavedModel {
    const saved = super.toJSON();
    // Versions that do not know the option can read a model that does not use it.
    const { predictBy, ...options } = saved.options as MeanShiftOptions;
    return predictBy === 'basin' ? saved : { ...saved, options };
  }

  protected assess({ rows, columns }: Summary): Demand {
    const { seeds, binSeeding } = this.settings;
    if (seeds) readCenters(seeds, 'seeds', seeds.length, columns);
    const TYPICAL_BINS = 300;
    const points = seeds?.length ?? (binSeeding ? Math.min(rows, TYPICAL_BINS) : rows);
    return { work: fitWork({ ...this.settings, nInit: 1 }, points * rows * (columns + 5)) };
  }

  protected override needsMemory(): string {
    return NAME;
  }

  protected async learn(
    data: MemoryRows,
    onProgress: FitOptions<MovingPoints>['onProgress'],
  ): Promise<Learned<CentersState<MeanShiftResults>>> {
    const { settings } = this;
    const { maxIter, tol, randomState } = settings;
    const flat = settings.kernel === 'flat';
    const bandwidth =
      settings.bandwidth ??
      (flat ? await flatBandwidth(data, randomState) : gaussianBandwidth(data.table));
    const seeds = await this.seeds(data, bandwidth);
    const step = async (state: SplitAscent): Promise<Step<SplitAscent>> => {
      const change = await state.shift();
      return { state, objective: change * bandwidth, change };
    };
    const report = reportTo(onProgress, maxIter, (state: SplitAscent) =>
      movingPoints(data, seeds, state),
    );
    const ascent = await SplitAscent.start(data, seeds.points, {
      kernel: { bandwidth, flat },
      tol,
      mostMoves: maxIter + Number(flat),
      isWatched: onProgress !== undefined,
    });
    let outcome: Outcome<SplitAscent>;
    try {
      // scikit-learn does not count the first move.
      if (flat) await ascent.shift();
      outcome = await iterate(ascent, step, { maxIter, tol, task: data.task, report });
    } finally {
      ascent.release();
    }
    const modes = await mergeModes(data, outcome.state.positions, bandwidth);
    const { centers, labels } = await labelRows(data, seeds, modes, bandwidth, settings);
    const state = centersState(centersOf(centers, data.table.columns), { bandwidth }, labels);
    if (settings.predictBy === 'nearest') return { ...outcome, state, warnings: [] };
    const { basins, warnings } = await learnBasins(data, state.job, labels);
    return { ...outcome, state: withBasins(state, basins), warnings };
  }

  private async seeds(data: MemoryRows, bandwidth: number): Promise<Seeds> {
    const { seeds, binSeeding } = this.settings;
    if (seeds) return { points: readCenters(seeds, 'seeds', seeds.length).centers };
    return binSeeding ? binSeeds(data, bandwidth) : rowSeeds(data);
  }
}
