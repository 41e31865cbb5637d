import { type BackendChoice, GaussianMixture, load, MeanShift } from '../../../index.js';
import type { DataFile } from '../../files/data-file.js';
import { ownsStandardOutput } from '../../files/destination.js';
import { type Output, print, write, writeAll } from '../../files/output.js';
import { note } from '../../files/terminal.js';
import type { PictureFile } from '../../picture/picture.js';
import { writeLabelled } from '../data-files.js';
import { isMixture } from '../methods.js';
import { envelopeOf, Predictor } from '../predictor.js';
import type { Scaling } from '../scaling.js';
import { amount, percent, sizeOf } from '../text-table.js';
import { columnVariances, summarizeLabels } from './label-summary.js';
import {
  type Clusters,
  categoryTable,
  clusterTable,
  comparisonTable,
  formatDiagnostics,
  keyValueTable,
  shortList,
} from './summary.js';
import { diagnosticsOf, type FitResult } from './training.js';
import { numericOf, type TrainingData } from './training-data.js';

export interface OutputFlags {
  readonly out?: string;
  readonly save?: string;
  readonly plot?: string;
  readonly json?: boolean;
  readonly scores?: boolean;
}

/** A finished fit. */
export interface FinishedFit extends FitResult {
  readonly title: string;
  readonly device: string;
  readonly seconds: number;
  readonly iterations: number;
  readonly rows: TrainingData;
  /** If the model was given scaled rows, their scaling. */
  readonly rowScaling?: Scaling;
  readonly gapStretch: number;
  readonly backend: BackendChoice;
  /** There is no file if workers hold the rows. */
  readonly dataFile?: DataFile;
}

function summary(
  report: FinishedFit,
  { model }: Predictor,
  clusters: Clusters,
  written: string[],
): string {
  const { title, device, seconds, comparison, rows, dataFile } = report;
  const size = sizeOf(rows.rows, dataFile?.noun ?? 'row', rows.columns.length);
  const unassigned = 1 - (clusters.shares?.reduce((sum, share) => sum + share) ?? 1);
  const sections = [
    keyValueTable({
      Model: title,
      Data: model.scaling ? `${size}, standardized` : size,
      'Left out': shortList(dataFile?.omissions ?? []),
      Device: device,
    }),
    comparison && comparisonTable(comparison),
    clusterTable(clusters),
    model instanceof GaussianMixture &&
      model.categories &&
      categoryTable(model.categories, model.weights),
    keyValueTable({
      'In no cluster': unassigned > 1e-9 && !isMixture(model) ? percent(unassigned) : undefined,
      Noise:
        model instanceof GaussianMixture && model.noiseBox ? percent(model.noiseWeight) : undefined,
      ...formatDiagnostics(diagnosticsOf(model)),
      Iterations: `${report.iterations}, ${model.converged ? 'converged' : 'the limit'}`,
      Time: `${seconds.toFixed(2)} s, with start-up and seeding`,
      Wrote: written.join(', '),
    }),
  ];
  return sections.filter(Boolean).join('\n');
}

/** Writes the outputs, and the summary. That goes to standard error if an output needs its place. */
export async function reportFit(report: FinishedFit, flags: OutputFlags): Promise<void> {
  const { model: fitted, comparison, rows, rowScaling, backend, dataFile } = report;
  const { columns } = rows;
  const envelope = (): object => envelopeOf(fitted, columns, rowScaling, report.gapStretch);
  const model = rowScaling ? load(envelope(), { backend }) : fitted;
  const predictor = new Predictor(model, fitted instanceof MeanShift ? fitted.labels : undefined);
  const labelSummary =
    flags.plot || !isMixture(model) ? await summarizeLabels(rows, predictor) : undefined;
  const { centers } = predictor;
  const shares = isMixture(model) ? model.weights : labelSummary?.shares;
  const arePixels = dataFile?.noun === 'pixel';
  const decimals = arePixels ? (dataFile as PictureFile).decimals : undefined;
  const variances = await columnVariances(rows, predictor);
  const clusters = {
    columns: numericOf(columns, rows),
    centers,
    shares,
    arePixels,
    decimals,
    variances,
  };
  const title = `${report.title}, ${amount(centers.length, 'cluster')}`;

  const save = (path: string): Promise<void> => {
    const counts = dataFile?.rowCounts;
    const used = counts && { fitted: counts.complete, leftOut: counts.incomplete };
    return write(path, `${JSON.stringify({ ...envelope(), rows: used })}\n`);
  };
  const draw = async (path: string): Promise<void> => {
    const { plot } = await import('../plot/plot.js');
    const sample = clusters.columns.length > 0 ? labelSummary?.sample : undefined;
    const clusterPlot = sample && { ...clusters, title, predictor, sample, rows: rows.rows };
    return write(path, plot(comparison, clusterPlot));
  };
  const outputs: Output[] = [
    { path: flags.save, writeTo: save },
    { path: flags.plot, writeTo: draw },
    { path: flags.json ? '-' : undefined, writeTo: save },
  ];
  if (dataFile) {
    const label = (path: string): Promise<void> =>
      writeLabelled(dataFile, predictor, path, flags.scores);
    outputs.push({ path: flags.out, writeTo: label });
  }
  const printed = outputs.find(({ path }) => path && ownsStandardOutput(path));
  const others = outputs.filter((output) => output !== printed);
  await writeAll(others);
  const written = others.flatMap(({ path }) => path ?? []);
  const text = summary({ ...report, title }, predictor, clusters, written);
  if (!printed) return print(text);
  note(text.trimEnd());
  return writeAll([printed]);
}
