import { GaussianMixture, MeanShift } from '../../index.js';
import { print, write } from '../files/output.js';
import type { Source } from '../files/source.js';
import { note, withProgress } from '../files/terminal.js';
import { type Census, takeCensus } from './census.js';
import { Clustering } from './clustering.js';
import { following } from './sources.js';
import {
  type Clusters,
  clusterTable,
  comparisonTable,
  facts,
  figureFacts,
  sizeOf,
} from './summary.js';
import { amount, percent } from './text-table.js';
import { figuresOf, type Trained } from './training.js';
import type { TrainingData } from './training-data.js';

export interface OutputFlags {
  readonly out?: string;
  readonly save?: string;
  readonly plot?: string;
  readonly json?: boolean;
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

/** Writes the files first, so that a closed pipe loses none of them. */
export async function present(outcome: Outcome, flags: OutputFlags): Promise<void> {
  const { model, comparison, rows, source } = outcome;
  const { out, save, plot, json } = flags;
  const { columns, scaling } = rows;
  const clustering = new Clustering(
    model,
    columns,
    scaling,
    model instanceof MeanShift ? model.labels : undefined,
  );
  const isMixture = model instanceof GaussianMixture;
  const census: Census | undefined =
    plot || !isMixture ? await takeCensus(rows, clustering) : undefined;
  const { centers } = clustering;
  const shares = isMixture ? model.weights : census?.shares;
  const clusters = { columns, centers, shares, arePixels: source?.noun === 'pixel' };
  const title = `${outcome.title}, ${amount(centers.length, 'cluster')}`;

  const saved = (): string => `${JSON.stringify(clustering)}\n`;
  const draw = async (): Promise<string> => {
    const scene = census && {
      ...clusters,
      title,
      clustering,
      sample: census.sample,
      rows: rows.rows,
    };
    return (await import('./plot/plot.js')).plot(comparison, scene);
  };
  const label = async (path: string): Promise<void> => {
    if (!source) return;
    const work = (): Promise<void> => source.write(path, clustering);
    return path === '-' ? work() : withProgress(following(source.input, `Writing ${path}`), work);
  };
  const outputs: [string | undefined, (path: string) => Promise<void>][] = [
    [save, (path) => write(path, saved())],
    [plot, async (path) => write(path, await draw())],
    [out, label],
    [json ? '-' : undefined, () => print(saved())],
  ];
  const files: string[] = [];
  for (const [path, writeTo] of outputs) {
    if (path === undefined || path === '-') continue;
    await writeTo(path);
    files.push(path);
  }
  const text = summary({ ...outcome, title }, clusters, files);
  const [, writeToPipe] = outputs.find(([path]) => path === '-') ?? [];
  if (!writeToPipe) return print(text);
  note(text.trimEnd());
  return writeToPipe('-');
}
