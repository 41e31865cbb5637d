import { columnOf, range, total } from '../../core/arrays.js';
import { Random } from '../../core/random.js';
import { quantile } from '../../data/bulk.js';
import type { Scaling } from '../../data/scaling.js';
import { pickCells, pickRows } from '../../data/table.js';
import { hostOf, MemoryRows } from '../../sources/memory-rows.js';
import { type Rows, using } from '../../sources/rows.js';
import { centersOf } from '../shared/distances.js';
import { bestOf } from '../shared/iterate.js';
import { findNearestFew } from '../shared/nearest-few.js';
import { draw, gather } from '../shared/sampling.js';
import type { EmState, ExpectationMaximization } from './em.js';
import { maximumLikelihood, meritOf } from './maximum-likelihood.js';
import type { Mixture } from './mixture.js';
import { type Box, boundingBox } from './noise.js';
import { type MixtureSettings, shapeFor } from './options.js';
import { start, startKinds, startsOf } from './start.js';

// Far rows would take a component from k-means, or stretch one. So, as in Byers and Raftery,
// "Nearest-neighbor clutter removal" (1998), a start leaves out the rows whose neighbours are far.

const NEIGHBOURS = 8;

/** The share of noise is not known, so a start tries leaving out each of these. */
const SHARES_LEFT_OUT = [0, 0.1, 0.3, 0.6];

const TRIAL_ITERATIONS = 10;

/** The noise's weight in a start that the user gave whole. */
const FIRST_WEIGHT = 0.1;

function withNoise(mixture: Mixture, box: Box, weight = FIRST_WEIGHT): EmState {
  const scale = (1 - weight) / total(mixture.weights);
  const weights = mixture.weights.map((own) => own * scale);
  return { mixture: { ...mixture, weights, noise: { ...box, weight } }, lowerBound: -Infinity };
}

/** Some rows that have weight, on the CPU. */
async function sampleOf(data: Rows, size: number, random: Random): Promise<MemoryRows> {
  const { rows, columns } = data.summary;
  const { values, weights } = await (rows > 2 * size ? draw(data, size, random) : gather(data));
  const kept = range(weights.length).filter((i) => weights[i] > 0);
  const cells = pickCells({ values, columns }, kept);
  return MemoryRows.beside(hostOf(data), cells, weights.filter(Boolean));
}

/** How far each row lies from the last of its nearest neighbours, in standard deviations. */
async function isolationOf(sample: MemoryRows): Promise<Float64Array> {
  const { rows, columns, variance } = sample.table;
  const scales = variance.map((value) => value && value ** -0.5);
  const points = centersOf(pickRows(sample.table, range(rows)), columns, { scales });
  const wanted = Math.min(NEIGHBOURS, rows);
  const { distances } = await findNearestFew(sample, points, wanted);
  return columnOf(distances, wanted - 1, wanted);
}

/** The best of a few short fits of a sample, each of which starts without some of its rows. */
async function bestOnSample(
  sample: MemoryRows,
  box: Box,
  startOf: (rows: Rows) => Promise<Mixture>,
  settings: MixtureSettings,
): Promise<Mixture> {
  const { table, task } = sample;
  const em = maximumLikelihood(sample, settings);
  const isolation = await isolationOf(sample);
  const shares = SHARES_LEFT_OUT.slice();
  const trial = async (): Promise<{ mixture: Mixture; merit: number }> => {
    const share = shares.shift() as number;
    const most = quantile(isolation, 1 - share);
    const weights = table.weights.map((weight, i) => (isolation[i] > most ? 0 : weight));
    const found = await using(
      MemoryRows.beside(sample, table.values as Float64Array, weights),
      startOf,
    );
    const first = withNoise(found, box, Math.max(share, 0.01));
    const { state } = await em.run(first, { maxIter: TRIAL_ITERATIONS, tol: 0, task });
    return { mixture: state.mixture, merit: await meritOf(em, state) };
  };
  return (await bestOf(shares.length, trial, ({ merit }) => -merit)).mixture;
}

/** Below this weight, EM would take too long to notice outliers that the sample lacks. */
const LEAST_WEIGHT = 1e-3;

/** What the user gave, and for the rest, a start that noise does not mislead. */
async function startInBox(
  em: ExpectationMaximization<Mixture>,
  box: Box,
  attempt: number,
  scaling?: Scaling,
): Promise<EmState> {
  const { data, settings } = em;
  const { model, count, columns } = shapeFor(settings, data.summary);
  const random = new Random(settings.randomState + attempt);
  const kinds = startKinds(model);
  const startOf = async (rows: Rows): Promise<Mixture> =>
    maximumLikelihood(rows, settings).fromDivision(
      await startsOf(rows, settings, scaling, random, [kinds[attempt % kinds.length]])(0),
    );
  const size = Math.min(Math.max(4 * count * columns, 1024), 4096);
  const find = (): Promise<Mixture> =>
    using(sampleOf(data, size, random), (sample) => bestOnSample(sample, box, startOf, settings));
  const { mixture } = await start(em, find, scaling);
  return withNoise(mixture, box, mixture.noise && Math.max(mixture.noise.weight, LEAST_WEIGHT));
}

/** A fit's first start, its second, and so on. They share one box, which takes a pass over the rows. */
export function startsWithNoise(
  em: ExpectationMaximization<Mixture>,
  scaling?: Scaling,
): (attempt: number) => Promise<EmState> {
  const { data, settings } = em;
  const { columns } = shapeFor(settings, data.summary);
  let box: Box | undefined;
  return async (attempt) => {
    box ??= await boundingBox(data, columns, { ...settings, ...Object(settings.noise) }, scaling);
    return startInBox(em, box, attempt, scaling);
  };
}
