import { GaussianMixture, MeanShift } from '../../../index.js';
import { ownsStandardOutput } from '../../files/destination.js';
import { type Output, print, write, writeAll } from '../../files/output.js';
import type { Source } from '../../files/source.js';
import { note } from '../../files/terminal.js';
import { Clustering } from '../clustering.js';
import { writeLabelled } from '../sources.js';
import { amount, percent, sizeOf } from '../text-table.js';
import { takeCensus } from './census.js';
import { type Clusters, clusterTable, comparisonTable, facts, figureFacts } from './summary.js';
import { figuresOf, type Trained } from './training.js';
import type { TrainingData } from './training-data.js';

export interface OutputFlags {
  readonly out?: string;
  readonly save?: string;
  readonly plot?: string;
  readonly json?: boolean;
  readonly scores?: boolean;
}

/** A finished fit. */
export interface Outcome extends Trained {
  readonly title: string;
  readonly device: string;
  readonly seconds: number;
  readonly iterations: number;
  readonly rows: TrainingData;
  /** Undefined where workers hold the rows. */
  readonly source?: Source;
}

function summary(outcome: Outcome, clusters: Clusters, written: string[]): string {
  const { title, device, seconds, model, comparison, rows, source } = outcome;
  const size = sizeOf(rows.rows, source?.noun ?? 'row', rows.columns.length);
  const orphans = 1 - (clusters.shares?.reduce((sum, share) => sum + share) ?? 1);
  const sections = [
    facts({
      Model: title,
      Data: rows.scaling ? `${size}, standardized` : size,
      'Left out': source?.omissions.join(', '),
      Device: device,
    }),
    comparison && comparisonTable(comparison),
    clusterTable(clusters),
    facts({
      'In no cluster': orphans > 1e-9 ? percent(orphans) : undefined,
      ...figureFacts(figuresOf(model)),
      Iterations: `${outcome.iterations}, ${model.converged ? 'converged' : 'the limit'}`,
      Time: `${seconds.toFixed(2)} s, with start-up and seeding`,
      Wrote: written.join(', '),
    }),
  ];
  return sections.filter(Boolean).join('\n');
}

/** Only where `--missing` lets a fit leave rows out. */
function rowsFitted(source?: Source): { fitted: number; leftOut: number } | undefined {
  const counts = source?.rowCounts;
  return counts && { fitted: counts.complete, leftOut: counts.incomplete };
}

export async function present(outcome: Outcome, flags: OutputFlags): Promise<void> {
  const { model, comparison, rows, source } = outcome;
  const { columns, scaling } = rows;
  const labels = model instanceof MeanShift ? model.labels : undefined;
  const clustering = new Clustering(model, columns, scaling, labels);
  const isMixture = model instanceof GaussianMixture;
  const census = flags.plot || !isMixture ? await takeCensus(rows, clustering) : undefined;
  const { centers } = clustering;
  const shares = isMixture ? model.weights : census?.shares;
  const clusters = { columns, centers, shares, arePixels: source?.noun === 'pixel' };
  const title = `${outcome.title}, ${amount(centers.length, 'cluster')}`;
  const scene = census && {
    ...clusters,
    title,
    clustering,
    sample: census.sample,
    rows: rows.rows,
  };

  const save = (path: string): Promise<void> =>
    write(path, `${JSON.stringify({ ...clustering.toJSON(), rows: rowsFitted(source) })}\n`);
  const draw = async (path: string): Promise<void> => {
    const { plot } = await import('../plot/plot.js');
    return write(path, plot(comparison, scene));
  };
  const labeller = flags.scores ? clustering.withScores() : clustering;
  const outputs: Output[] = [
    { path: flags.save, writeTo: save },
    { path: flags.plot, writeTo: draw },
    { path: flags.json ? '-' : undefined, writeTo: save },
  ];
  if (source) {
    outputs.push({ path: flags.out, writeTo: (path) => writeLabelled(source, labeller, path) });
  }
  const printed = outputs.find(({ path }) => path && ownsStandardOutput(path));
  const others = outputs.filter((output) => output !== printed);
  await writeAll(others);
  const written = others.flatMap(({ path }) => path ?? []);
  const text = summary({ ...outcome, title }, clusters, written);
  if (!printed) return print(text);
  note(text.trimEnd());
  return writeAll([printed]);
}
