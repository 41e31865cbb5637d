import type { CenterSums, Moments } from '../../core/jobs.js';
import type { Filling } from '../../data/filled.js';

/** Sums over the observed cells alone, and `missed`: K×D, the weight of each cluster's gaps. */
export type ObservedSums = Moments & { readonly missed: Float64Array };

/** Takes the fills out of sums over a filled table, which were taken about `anchors` of its width. */
export function withoutFills(
  sums: CenterSums & Partial<Moments>,
  anchors: Float64Array,
  { fill, marked, marks }: Filling,
): ObservedSums {
  const { weight } = sums;
  const [columns, width] = [fill.length, anchors.length / weight.length];
  const [deviation, scatter, missed] = [0, 0, 0].map(
    () => new Float64Array(weight.length * columns),
  );
  for (let k = 0; k < weight.length; k++) {
    const [own, wide] = [k * columns, k * width];
    marked.forEach((d, g) => {
      const at = wide + columns + g;
      missed[own + d] = (sums.deviation[at] + weight[k] * anchors[at]) / marks[g];
    });
    for (let d = 0; d < columns; d++) {
      const gap = fill[d] - anchors[wide + d];
      deviation[own + d] = sums.deviation[wide + d] - missed[own + d] * gap;
      if (sums.scatter) scatter[own + d] = sums.scatter[wide + d] - missed[own + d] * gap ** 2;
    }
  }
  return { weight, deviation, scatter, missed };
}
