import type { Method } from '../methods.js';
import { byId, chosen } from '../page/dom.js';
import { onlyFile } from '../page/file-drop.js';
import type { Screen } from '../page/screen.js';
import { Shelf } from '../page/shelf.js';
import { type Job, NoDataYet, type Tab } from '../tab.js';
import { TableSource } from '../table/source.js';
import type { PointsSource } from './dataset.js';
import { Drawing } from './drawing.js';
import { PointsJob } from './job.js';
import { samples } from './samples.js';

/** A sample is there to be watched from a poor start. A table is there for its best answer. */
function adaptForm(source: PointsSource): void {
  const { isTable = false, isLarge } = source;
  byId('sheet').hidden = !(source instanceof Drawing);
  byId('pace').hidden = isTable;
  byId<HTMLInputElement>('search').checked = isTable && !isLarge;
  byId<HTMLSelectElement>('init').value = isTable ? 'kmeans' : 'k-means++';
}

/** The Points tab: a sample, a drawing or a table. */
export class PointsTab implements Tab {
  private readonly shelf: Shelf<PointsSource>;

  constructor(onDrawn: () => void) {
    this.shelf = new Shelf('points', [...samples(), new Drawing(onDrawn)], adaptForm);
  }

  async open(files: readonly File[]): Promise<void> {
    const source = await TableSource.open(onlyFile(files));
    // Few tables have the rows to learn so many covariances from.
    if ((await source.isWide()) && chosen('points-method') === 'GaussianMixture') {
      byId<HTMLSelectElement>('points-method').value = 'KMeans';
    }
    this.shelf.add(source);
  }

  async prepare(screen: Screen): Promise<Job> {
    const source = this.shelf.chosen;
    const dataset = await source.read(screen);
    screen.signal.throwIfAborted();
    const job = new PointsJob(screen, source, dataset, chosen<Method>('points-method'));
    if (dataset.rows.length === 0) throw new NoDataYet('Draw some points.');
    return job;
  }
}
