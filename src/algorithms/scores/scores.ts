import { backendSchema } from '../../backends/choice.js';
import { Placement } from '../../backends/placement.js';
import { weightedEntries } from '../../core/call-options.js';
import { count, InputError } from '../../core/errors.js';
import { optional, parse, wholeNumber } from '../../core/schema.js';
import { Task } from '../../core/task.js';
import type { BackendChoice, TableOptions, WeightedOptions } from '../../core/types.js';
import { sphereOf } from '../../data/sphere.js';
import type { Data } from '../../sources/data.js';
import { type DataRequest, read, type Source, withPlaced } from '../../sources/place.js';
import type { Rows } from '../../sources/rows.js';
import { warnOnConsole } from '../shared/fittable.js';
import { checkGapMetric, metricSchema, seedSchema, tableEntries } from '../shared/options.js';
import { dispersionOf, meanSimilarity, varianceRatio } from './dispersion.js';
import { type Division, type Labels, readLabels } from './labels.js';
import { meanSilhouette } from './silhouette.js';
import { withSubsample } from './subsample.js';

/** Taken by the scores that read data. Give them the model's own options for reading a table. */
export interface ScoreOptions extends WeightedOptions, TableOptions {}

/** Taken by `silhouetteScore`. */
export interface SilhouetteOptions extends ScoreOptions {
  /** Default `'euclidean'`. */
  metric?: 'euclidean' | 'manhattan' | 'cosine' | 'haversine';
  /** Scores a random sample of this many rows. A stream or a cluster needs it. */
  sampleSize?: number;
  /** Seeds that sample. Default 0. */
  randomState?: number;
  /** Default `'auto'`. */
  backend?: BackendChoice;
}

async function readLabelled(
  owner: string,
  data: Data,
  labels: Labels,
  request: DataRequest,
): Promise<{ source: Source; division: Division }> {
  const division = readLabels(labels, owner);
  const source = await read(data, request);
  const { rows } = source.summary;
  if (labels.length !== rows) {
    throw new InputError(
      `${owner}: there are ${count(labels.length, 'label')}, but the data has ` +
        `${count(rows, 'row')}. Give one label for each row.`,
    );
  }
  if (division.count < 2 || division.count >= Math.max(rows, source.summary.totalWeight)) {
    throw new InputError(
      `${owner}: the labels name ${count(division.count, 'cluster')} among ${count(rows, 'row')}. ` +
        'A score needs at least 2 clusters, and fewer clusters than rows.',
    );
  }
  return { source, division };
}

function checked(score: number, owner: string): number {
  if (!Number.isNaN(score)) return score;
  throw new InputError(
    `${owner}: too few rows count. Raise any sampleSize, or give sampleWeight as numbers of rows, ` +
      'in at least 2 clusters.',
  );
}

/** How much nearer rows are to their own cluster than to the next: from −1 to 1, and higher is better. */
export async function silhouetteScore(
  data: Data,
  labels: Labels,
  options?: SilhouetteOptions,
): Promise<number> {
  const owner = 'silhouetteScore';
  const entries = {
    metric: metricSchema('manhattan'),
    sampleSize: optional(wholeNumber(2)),
    randomState: seedSchema(),
    backend: backendSchema(),
    ...tableEntries(),
    ...weightedEntries(),
  };
  const {
    metric,
    sampleSize,
    randomState,
    backend: choice,
    sampleWeight,
    signal,
    ...settings
  } = parse(owner, entries, options);
  checkGapMetric(owner, { ...settings, metric });
  const sphere = sphereOf(metric);
  const needsMemory = sampleSize ? undefined : `Without sampleSize, ${owner}`;
  const request = { choice, task: new Task(signal), sampleWeight, settings, sphere, needsMemory };
  const { source, division } = await readLabelled(owner, data, labels, request);
  const size = Math.min(source.summary.rows, sampleSize ?? Infinity);
  const demand = { work: size ** 2 * source.summary.columns };
  const measure = { sphere, metric: metric === 'manhattan' ? { manhattan: true } : undefined };
  const score = await withPlaced(source, new Placement(choice, demand, warnOnConsole), (rows) =>
    withSubsample(rows, size, randomState, (sample, chosen) => {
      const own = { ...division, labels: chosen.map((row) => division.labels[row]) };
      return meanSilhouette(sample, own, measure);
    }),
  );
  return checked(score, owner);
}

/** These scores take two sweeps of the rows, which no upload would repay. */
async function onHost(
  owner: string,
  data: Data,
  labels: Labels,
  options: ScoreOptions | undefined,
  score: (rows: Rows, division: Division) => Promise<number>,
): Promise<number> {
  const entries = { ...tableEntries(), ...weightedEntries() };
  const { sampleWeight, signal, ...settings } = parse(owner, entries, options);
  const request = { choice: 'auto', task: new Task(signal), sampleWeight, settings } as const;
  const { source, division } = await readLabelled(owner, data, labels, request);
  const placement = new Placement('auto', { work: 0 });
  return checked(await withPlaced(source, placement, (rows) => score(rows, division)), owner);
}

/** The variance between the clusters over that within them. Higher is better. */
export function calinskiHarabaszScore(
  data: Data,
  labels: Labels,
  options?: ScoreOptions,
): Promise<number> {
  return onHost('calinskiHarabaszScore', data, labels, options, async (rows, division) => {
    const ratio = varianceRatio(await dispersionOf(rows, division), rows.summary.mean);
    // As in scikit-learn, clusters with no spread score 1.
    return ratio === Infinity ? 1 : ratio;
  });
}

/** How much each cluster overlaps the one most like it, on average. Lower is better. */
export function daviesBouldinScore(
  data: Data,
  labels: Labels,
  options?: ScoreOptions,
): Promise<number> {
  return onHost('daviesBouldinScore', data, labels, options, async (rows, division) =>
    meanSimilarity(await dispersionOf(rows, division), rows.task),
  );
}
