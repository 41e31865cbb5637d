import type { Demand } from '../../backends/choice.js';
import { toRows } from '../../core/arrays.js';
import { arrayCopy, parse } from '../../core/schema.js';
import type { CallOptions, FitOptions } from '../../core/types.js';
import type { DataRecord, Keyed, Numbers } from '../../data/forms.js';
import { type Scaling, unscaled } from '../../data/scaling.js';
import { chordOf, distanceOf, type Sphere, sphereOf } from '../../data/sphere.js';
import { pickRows, type Summary } from '../../data/table.js';
import type { Data } from '../../sources/data.js';
import type { MemoryRows } from '../../sources/memory-rows.js';
import { CentersModel } from '../shared/centers-model.js';
import {
  type CentersState,
  centersState,
  readCenters,
  readPoints,
} from '../shared/centers-state.js';
import { centersOf, distanceCost, nearestOfRow } from '../shared/distances.js';
import { iterate, type Outcome, reportTo, type Step } from '../shared/iterate.js';
import type { Learned } from '../shared/model.js';
import { fitWork } from '../shared/options.js';
import { type LoadOptions, loadModel } from '../shared/saving.js';
import { fromSphere } from '../shared/spherical.js';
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

function shownLength(straight: number, sphere?: Sphere): number {
  return sphere ? distanceOf(straight ** 2, sphere) : straight;
}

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
  { predictBy, metric }: MeanShiftSettings,
): CentersState<MeanShiftResults> {
  const entries = { centers: arrayCopy(), bandwidth: bandwidthSchema() };
  const plain = ({
    centers,
    bandwidth,
  }: {
    centers: unknown[];
    bandwidth: number;
  }): CentersState<MeanShiftResults> =>
    centersState(readCenters(centers, 'centers', centers.length), sphereOf(metric), { bandwidth });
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
  scaling: Scaling | undefined,
): MovingPoints {
  const { columns, sphere } = table;
  const shown = (points: Float64Array): number[][] => {
    const given = fromSphere(centersOf(points, columns), sphere);
    return toRows(unscaled(given.centers, scaling), given.columns);
  };
  const rows = shown(positions.points);
  if (!ofRow) return { points: rows };
  const unmoved = (row: number): number[] => shown(pickRows(table, [row]))[0];
  return {
    points: Array.from(ofRow, (point, row) => (point < 0 ? unmoved(row) : rows[point].slice())),
  };
}

/** Mean shift: points climb the data's density, and each peak that they reach is a cluster. */
export class MeanShift<Key extends string = string> extends CentersModel<
  MeanShiftSettings,
  MeanShiftResults,
  MovingPoints,
  Key
> {
  constructor(options?: MeanShiftOptions<Key>) {
    super(NAME, checkOptions(options));
  }

  /** Reads a model saved by `JSON.stringify` or `--save`: as text, bytes or parsed. */
  static load(json: string | object, options?: LoadOptions): MeanShift {
    return loadModel(NAME, json, options, (saved) => {
      const model = new MeanShift(saved.options);
      return model.restore(readState(saved.parameters, model.settings), saved);
    });
  }

  /** The bandwidth that was given, or estimated. */
  get bandwidth(): number {
    return this.state.parameters.bandwidth;
  }

  /** Each row's nearest mode, or with `predictBy: 'basin'` the mode that the rows about it climbed to. */
  override async predict<Row extends DataRecord>(
    data: Data<Keyed<Row, Key>>,
    options?: CallOptions,
  ): Promise<Int32Array> {
    const { predictBy, clusterAll } = this.settings;
    if (predictBy === 'nearest') return super.predict<Row>(data, options);
    return this.perRow(data, options, async (rows, { job, parameters }) => {
      const labels = await basinLabels(rows, parameters.basins as Basins);
      return clusterAll
        ? labels
        : withOrphans(rows, labels, job, chordOf(parameters.bandwidth, this.sphere));
    });
  }

  /** The label that `predict` gives one row, at once: in float64, on this thread. */
  override predictOne<Row extends DataRecord>(row: Numbers | Keyed<Row, Key>): number {
    const { predictBy, clusterAll } = this.settings;
    if (predictBy === 'nearest') return super.predictOne<Row>(row);
    const { job, parameters } = this.state;
    const values = this.pointOf(row);
    if (!clusterAll && isOrphan(values, job, chordOf(parameters.bandwidth, this.sphere))) return -1;
    const { points, labels } = parameters.basins as Basins;
    return labels[nearestOfRow(values, points).label];
  }

  protected assess({ rows, columns }: Summary): Demand {
    const { seeds, binSeeding } = this.settings;
    if (seeds) readPoints(seeds, 'seeds', this.settings, columns);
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
    scaling: Scaling | undefined,
  ): Promise<Learned<CentersState<MeanShiftResults>>> {
    const { settings, sphere } = this;
    const { maxIter, tol } = settings;
    const flat = settings.kernel === 'flat';
    const bandwidth = await this.straightBandwidth(data);
    const seeds = await this.seeds(data, bandwidth, scaling);
    const step = async (state: SplitAscent): Promise<Step<SplitAscent>> => {
      const change = await state.shift();
      return { state, objective: shownLength(change * bandwidth, sphere), change };
    };
    const report = reportTo(onProgress, maxIter, (state: SplitAscent) =>
      movingPoints(data, seeds, state, scaling),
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
    const shown = fromSphere(centersOf(centers, data.table.columns), sphere);
    const results = { bandwidth: settings.bandwidth ?? shownLength(bandwidth, sphere) };
    const state = centersState(shown, sphere, results, labels);
    if (settings.predictBy === 'nearest') return { ...outcome, state, warnings: [] };
    const { basins, warnings } = await learnBasins(data, state.job, labels);
    return { ...outcome, state: withBasins(state, basins), warnings };
  }

  /** The bandwidth as a straight line between the fit's points. */
  private async straightBandwidth(data: MemoryRows): Promise<number> {
    const { bandwidth, kernel, randomState } = this.settings;
    if (bandwidth) return chordOf(bandwidth, this.sphere);
    return kernel === 'flat' ? flatBandwidth(data, randomState) : gaussianBandwidth(data.table);
  }

  private async seeds(data: MemoryRows, bandwidth: number, scaling?: Scaling): Promise<Seeds> {
    const { seeds, binSeeding } = this.settings;
    if (seeds)
      return {
        points: readPoints(seeds, 'seeds', this.settings, data.table.columns, scaling).centers,
      };
    return binSeeding ? binSeeds(data, bandwidth) : rowSeeds(data);
  }
}
