import type { Dataset } from '../../backends/dataset.js';
import { pickRows } from '../../data/table.js';
import { centersOf } from '../distances.js';
import { shiftPass } from './pass.js';

/** The points of one pass. With the tiles of rows, this bounds every launch and every tensor. */
function batchSize(columns: number): number {
  return Math.min(8192, Math.ceil(2 ** 15 / columns));
}

/** Points that climb the data's density. One that has settled costs nothing more. */
export class Swarm {
  readonly columns: number;
  /** The kernel's weight at each point's last move. 0 for a point that no row is near. */
  readonly densities: Float64Array;
  private moving: Int32Array;

  constructor(
    private readonly data: Dataset,
    /** Moved in place. */
    readonly points: Float64Array,
    private readonly kernel: { readonly bandwidth: number; readonly flat: boolean },
    private readonly settlesWithin: number,
  ) {
    this.columns = data.table.columns;
    this.densities = new Float64Array(points.length / this.columns);
    this.moving = new Int32Array(this.densities.length).map((_, point) => point);
  }

  /** Moves each unsettled point to the weighted mean of the rows. Returns the longest move. */
  async shift(): Promise<number> {
    const { columns, points, densities, moving } = this;
    const size = batchSize(columns);
    const all = { rows: densities.length, columns, values: points };
    let longest = 0;
    let stillMoving = 0;
    for (let first = 0; first < moving.length; first += size) {
      const batch = moving.slice(first, first + size);
      const job = { ...centersOf(pickRows(all, batch), columns), ...this.kernel };
      const { weight, deviation } = await this.data.sum(shiftPass, job);
      for (let k = 0; k < batch.length; k++) {
        const point = batch[k];
        densities[point] = weight[k];
        if (weight[k] === 0) continue;
        let squared = 0;
        for (let d = 0; d < columns; d++) {
          const move = deviation[k * columns + d] / weight[k];
          points[point * columns + d] += move;
          squared += move * move;
        }
        const length = Math.sqrt(squared);
        longest = Math.max(longest, length);
        if (length > this.settlesWithin) moving[stillMoving++] = point;
      }
    }
    this.moving = moving.subarray(0, stillMoving);
    return longest;
  }
}
