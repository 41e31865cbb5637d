import type { ShaderSource } from '../../../core/kernel.js';
import {
  COLUMN_FACTS,
  type ParameterShape,
  parameterLayout,
  recordSize,
  type SecondMoments,
  vectorsIn,
  whiteningSize,
} from '../layout.js';
import { main } from '../text.js';
import { pageSize } from './page.js';
import { whiteningEntries } from './whitening.js';

/**
 * An update on the device has a workgroup for each cluster, and keeps a journal of its last few
 * iterations, from which the host can repeat any of them in float64.
 *
 * - A page of `journal` holds the pass's totals, the anchors that they were summed about, and any whitening.
 * - A line of `reports` holds the pass's terms, and then a vector from each cluster.
 * - `clocks` holds the page that each workgroup writes next.
 */
export interface UpdatePlan extends ParameterShape {
  readonly count: number;
  readonly second: SecondMoments;
  /** Whether the totals are about the anchors, rather than the origin. */
  readonly anchored: boolean;
  /** Whether some components may be summed in whitened coordinates, and then about their anchors. */
  readonly whitens: boolean;
  readonly pages: number;
  readonly threads: number;
}

/** An update around `body`, which reads cluster k's record and must leave a `report`. */
export function update(
  plan: UpdatePlan,
  functions: string,
  settings: string[],
  body: string,
): ShaderSource {
  const { count, columns, width, pages, threads } = plan;
  const layout = parameterLayout(plan);
  const [record, line] = [4 * recordSize(columns, plan.second), 4 * vectorsIn(columns)];
  const factReader = (fact: keyof typeof COLUMN_FACTS): string =>
    `fn ${fact}Of(d: u32) -> f32 { return parameters[${4 * layout.columnFacts + COLUMN_FACTS[fact] * line} + d]; }`;
  const whitening = 4 * whiteningSize(plan);
  const keepWhitening = `
    for (var i = thread; i < select(4u, ${whitening}, isWhitened(k)); i += ${threads}) {
      journal[top + ${4 + count * (record + line)} + k * ${whitening} + i] = parameters[notesOf(k) + i];
    }`;
  const code = `
    fn totalAt(k: u32, place: u32) -> f32 { return totals[4 + k * ${record} + place]; }
    fn weightOf(k: u32) -> f32 { return totalAt(k, 0); }
    fn moveOf(k: u32, d: u32) -> f32 { return totalAt(k, 4 + d) / weightOf(k); }
    fn pointAt(k: u32, d: u32) -> f32 { return parameters[${4 * layout.anchors} + k * ${line} + d]; }
    fn anchorAt(k: u32, d: u32) -> f32 { return ${plan.anchored ? 'pointAt(k, d)' : plan.whitens ? 'select(0, pointAt(k, d), isWhitened(k))' : '0'}; }
    ${plan.whitens ? whiteningEntries(plan) : ''}
    ${(Object.keys(COLUMN_FACTS) as (keyof typeof COLUMN_FACTS)[]).map(factReader).join('\n')}
    fn setPoint(k: u32, d: u32, value: f32) {
      parameters[${4 * layout.anchors} + k * ${line} + d] = value;
      ${plan.whitens ? '' : `parameters[d * ${width} + k] = value;`}
    }
    ${functions}
    ${main(threads)} {
      let k = group.x;
      let page = u32(clocks[k]);
      let top = page * ${pageSize(plan)};
      for (var i = thread; i < ${record}; i += ${threads}) { journal[top + 4 + k * ${record} + i] = totalAt(k, i); }
      for (var d = thread; d < ${line}; d += ${threads}) { journal[top + ${4 + count * record} + k * ${line} + d] = anchorAt(k, d); }
      ${plan.whitens ? keepWhitening : ''}
      storageBarrier();
      ${body}
      if (thread == 0) {
        clocks[k] = f32((page + 1) % ${pages});
        reports[page * ${count + 1} + 1 + k] = report;
        if (k == 0) { reports[page * ${count + 1}] = vec4f(totals[0], totals[1], totals[2], totals[3]); }
      }
    }`;
  return {
    reads: { totals: 'f32' },
    writes: { parameters: 'f32', journal: 'f32', reports: 'vec4f', clocks: 'f32' },
    settings,
    code,
  };
}
