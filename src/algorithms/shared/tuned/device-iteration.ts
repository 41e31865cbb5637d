import { columnOf } from '../../../core/arrays.js';
import type { Moments } from '../../../core/jobs.js';
import type { Shader } from '../../../core/kernel.js';
import type { DeviceIteration } from '../../../gpu/runtime/device-loop.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import { recordSize, vectorsIn } from '../../../kernels/wgsl/layout.js';
import { adoptUpdate } from '../../../kernels/wgsl/on-demand.js';
import type { UpdatePlan } from '../../../kernels/wgsl/updates/journal.js';
import { pageSize } from '../../../kernels/wgsl/updates/page.js';
import type { Step } from '../iterate.js';
import type { PackedParameters } from './parameters.js';
import { type Summing, summingCost, unpackTotals } from './summing.js';

export type Verdict = Omit<Step<unknown>, 'state'>;

/** An iteration on the device, and how the host reads what it leaves. */
export interface TunedIteration<State> extends DeviceIteration {
  /**
   * Undefined if the update is in doubt. The host then does that iteration again. If it is `'repeated'`,
   * the device does, and its next report is of the same iteration. `'unsuited'` asks for a form without
   * tensor cores.
   */
  review(report: Float32Array): Verdict | 'repeated' | 'unsuited' | undefined;
  /** The state after that iteration, by the host's update in float64. */
  stateOf(page: Float32Array, objective: number): State;
}

export interface DeviceUpdate {
  readonly shader: (plan: UpdatePlan) => Shader;
  readonly threads: number;
  readonly settings?: Readonly<Record<string, number>>;
}

/** A pass and an update, as one iteration. */
export function deviceIteration(
  summing: Summing,
  parameters: PackedParameters,
  { shader, threads, settings }: DeviceUpdate,
): DeviceIteration {
  const { scoring, second, anchored, whitens = false } = summing;
  const {
    count,
    plan: { columns, width, factors },
  } = scoring;
  const shape = { columns, width, factors, count, second, anchored, whitens };
  return {
    cost: summingCost(summing),
    parameters: parameters.values,
    clusters: count,
    isSplit: Boolean(scoring.splitTiles),
    pageSize: pageSize(shape),
    record(tiles, tensors, pages) {
      const totals = summing.record(tiles, tensors.parameters);
      const [{ gpu }] = tiles;
      const plan = { ...shape, pages, threads };
      gpu.dispatch(shader(plan), [count], { ...tensors, totals }, settings);
      if (whitens) gpu.dispatch(adoptUpdate(plan), [count], tensors);
    },
  };
}

/** The threads of an update that takes a cluster's columns one by one. */
export function columnThreads(columns: number, { traits }: Target): number {
  return traits.hardware ? Math.min(Math.max(2 ** Math.ceil(Math.log2(columns)), 32), 256) : 4;
}

/** A page of the journal: the moments, and the points that they are about, in the data's units. */
export function readPage(
  page: Float32Array,
  summing: Summing,
  { frame, weightUnit }: Target,
): { moments: Moments; anchors: Float64Array } {
  const {
    count,
    plan: { columns },
  } = summing.scoring;
  const line = 4 * vectorsIn(columns);
  const first = 4 + 4 * count * recordSize(columns, summing.second);
  const whitening = summing.whitens ? page.subarray(first + count * line) : undefined;
  const anchors = new Float64Array(count * columns);
  for (let k = 0, at = 0; k < count; k++) {
    for (let d = 0; d < columns; d++)
      anchors[at++] = frame.origin[d] + frame.unit[d] * page[first + k * line + d];
  }
  return { moments: unpackTotals(page, summing, frame, weightUnit, whitening), anchors };
}

/** One entry of each cluster's vector in a report. */
export function reported(report: Float32Array, entry: number): Float64Array {
  return columnOf(report.subarray(4), entry, 4);
}
