import { MeanShift, type Progress } from 'gpu-em';
import {
  centersOf,
  certaintiesOf,
  fit,
  type Method,
  type Model,
  OBJECTIVES,
  type Outcome,
  programOf,
  type Recipe,
  recipeOf,
} from '../methods.js';
import { Curve } from '../page/curve.js';
import { create, isChecked, note, pause } from '../page/dom.js';
import { counted, figure, stemOf } from '../page/format.js';
import { sampleIndices } from '../page/random.js';
import type { Screen } from '../page/screen.js';
import { type Download, offer } from '../page/takeaway.js';
import type { Fitted, Job, Run } from '../tab.js';
import { axesOf } from './axes.js';
import type { Assignments, Dataset, PointsSource } from './dataset.js';
import { Plot } from './plot.js';
import { profiles } from './profiles.js';
import { type Parameters, sceneDuring, sceneOf } from './scene.js';
import { type Task, taskOf } from './task.js';

const MOST_SHOWN = 3000;

/** Probabilities are found for this many rows at a time, since each has one for every cluster. */
const BATCH = 10_000;

function showRanking(screen: Screen, { title, scores }: NonNullable<Outcome['ranking']>): void {
  const [[winner, winningScore]] = scores;
  const inOrder = scores.toSorted(([a], [b]) => a - b);
  const curve = new Curve(screen, title, 'Clusters');
  for (const [count, score] of inOrder) if (Number.isFinite(score)) curve.add(score, count);
  curve.feature(winningScore);
  if (winner === inOrder.at(-1)?.[0]) {
    screen.warn('The most clusters that were tried fit best. To try more, raise nClusters.');
  } else if (winner === 1) {
    screen.warn(
      'One cluster fits best. With few rows, a simpler covarianceType or k-means may still show groups.',
    );
  }
}

/** The fit of some points, and all that is shown of it. */
export class PointsJob implements Job {
  private readonly task: Task;
  /** Which of the task's rows the plot has. */
  private readonly shown: number[];
  private readonly caption: HTMLElement;
  private readonly plot?: Plot;

  constructor(
    private readonly screen: Screen,
    private readonly source: PointsSource,
    private readonly dataset: Dataset,
    private readonly method: Method,
  ) {
    const { names, standardize, extent } = dataset;
    this.task = taskOf(dataset, method);
    this.shown = sampleIndices(this.task.rows.length, MOST_SHOWN);
    this.caption = create('span', {}, this.describeRows());
    for (const warning of this.task.warnings) screen.warn(warning);
    if (names.length === 0) {
      screen.stage.append(this.caption, note('Categories alone cannot be plotted.'));
      return;
    }
    const rows = this.shown.map((i) => this.task.rows[i]);
    this.plot = new Plot(screen, rows, axesOf(names, rows, standardize), this.caption, extent);
  }

  async fit(run: Run): Promise<Fitted> {
    return (await fit(this.recipe(), this.task.data, run)).model;
  }

  async show(run: Run, isPatient: boolean): Promise<Fitted> {
    const recipe = this.recipe();
    try {
      const onProgress = recipe.isSearch
        ? this.searchWatcher()
        : this.fitWatcher(recipe, isPatient);
      const outcome = await fit(recipe, this.task.data, { ...run, onProgress });
      await this.present(recipe, outcome, run.signal);
      return outcome.model;
    } catch (error) {
      // Half a fit would look like a whole one.
      this.plot?.show({});
      throw error;
    }
  }

  private recipe(): Recipe {
    const search = isChecked('search');
    return recipeOf(this.method, search ? 'most' : 'clusters', { search, ...this.task.options });
  }

  private describeRows(): string {
    const { rows, data } = this.task;
    const skipped = this.dataset.rows.length - rows.length;
    return [
      `${counted(rows.length, 'row')} in ${counted(data[0]?.length ?? this.dataset.names.length, 'column')}.`,
      ...(skipped > 0 ? [`Left out: ${counted(skipped, 'row')} with empty cells.`] : []),
      ...(rows.length > MOST_SHOWN
        ? [`All are fitted, and a random ${figure(MOST_SHOWN)} are shown.`]
        : []),
      ...(this.dataset.names.length === 1 ? ['Their heights are random.'] : []),
    ].join(' ');
  }

  private searchWatcher(): Run['onProgress'] {
    return (progress) => {
      const { candidate, nCandidates } = progress as Progress<unknown> &
        Record<'candidate' | 'nCandidates', number>;
      this.screen.say(`Trying each number of clusters: ${candidate} of ${nCandidates}…`);
    };
  }

  private fitWatcher(recipe: Recipe, isPatient: boolean): Run['onProgress'] {
    const curve = new Curve(this.screen, OBJECTIVES[this.method]);
    const isSlow = isPatient && !this.source.isTable && isChecked('slowly');
    const rows = this.shown.map((i) => this.task.rows[i]);
    return async (progress) => {
      curve.add(progress.objective);
      if (!isSlow) return;
      this.plot?.show(await sceneDuring(recipe, (await progress.parameters()) as Parameters, rows));
      // The first iterations change the most, so they stay the longest.
      await pause(30 + 400 / progress.iteration);
    };
  }

  private async present(
    recipe: Recipe,
    { model, ranking }: Outcome,
    signal: AbortSignal,
  ): Promise<void> {
    const { screen, task, shown, plot } = this;
    const labels =
      model instanceof MeanShift ? model.labels : await model.predict(task.data, { signal });
    const scene = await sceneOf(
      recipe,
      model,
      shown.map((i) => task.data[i]),
      shown.map((i) => labels[i]),
    );
    signal.throwIfAborted();

    plot?.show(scene);
    if (model instanceof MeanShift) {
      this.caption.append(
        ` The bandwidth is ${figure(model.bandwidth, 3)}${model.scaling ? ' standard deviations' : ''}.`,
      );
    }
    if (ranking) showRanking(screen, ranking);
    screen.details.prepend(profiles(this.dataset.names, task, labels, centersOf(model).length));

    const stem = stemOf(this.source.name);
    const downloads: Download[] = [
      {
        title: 'Labelled rows',
        name: `${stem}.labelled.csv`,
        make: async () => this.dataset.labelled(await this.assignments(model, labels)),
      },
      { title: 'Model', name: `${stem}.model.json`, make: () => JSON.stringify(model) },
      ...(plot
        ? [{ title: 'Plot', name: `${stem}.plot.png`, make: () => plot.chart.toPng() }]
        : []),
    ];
    offer(screen, downloads, programOf(recipe, stem, task.data));
  }

  private async assignments(model: Model, labels: Int32Array): Promise<Assignments> {
    const { kept, data } = this.task;
    const assignments = Array<Assignments[number]>(this.dataset.rows.length);
    for (let first = 0; first < data.length; first += BATCH) {
      const certainties = await certaintiesOf(model, data.slice(first, first + BATCH));
      certainties.forEach((certainty, at) => {
        assignments[kept[first + at]] = [labels[first + at], certainty];
      });
    }
    return assignments;
  }
}
