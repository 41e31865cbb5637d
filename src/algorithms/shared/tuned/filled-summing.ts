import type { Shader } from '../../../core/kernel.js';
import { type Filling, MARK } from '../../../data/filled.js';
import type { Tensor } from '../../../gpu/runtime/driver.js';
import type { Tile } from '../../../gpu/runtime/tile.js';
import type { Target } from '../../../gpu/runtime/tiling.js';
import type { GapPlan } from '../../../kernels/wgsl/gaps/plan.js';
import { recordSize } from '../../../kernels/wgsl/layout.js';
import { PackedParameters } from './parameters.js';
import { recordSum, type Summing, summingCost } from './summing.js';

/** The shaders of `kernels/wgsl/gaps` for one model. */
export interface GapShaders {
  /** Each with its number of workgroups. */
  readonly widen: readonly (readonly [(plan: GapPlan) => Shader, number])[];
  readonly narrow: (plan: GapPlan) => Shader;
}

/** The filled table's target, as the table's own columns see it. */
export function ownTarget(target: Target, { fill: { length } }: Filling): Target {
  const { origin, unit } = target.frame;
  return {
    ...target,
    maySplit: false,
    frame: { origin: origin.slice(0, length), unit: unit.slice(0, length) },
  };
}

function gapsOf({ fill, marked, frame }: Filling): Float32Array<ArrayBuffer> {
  const gaps = new Float32Array(2 * fill.length);
  marked.forEach((d, g) => {
    gaps.set([(fill[d] - frame.origin[d]) / frame.unit[d], fill.length + g], 2 * d);
  });
  return gaps;
}

/** A pass over the filled table, as one that takes and yields only the table's own columns. */
export function filledSumming(pass: Summing, filling: Filling, shaders: GapShaders): Summing {
  const { scoring, second, anchored } = pass;
  const { count, traits } = scoring;
  const { columns: wideColumns, width, factors } = scoring.plan;
  const columns = filling.fill.length;
  const threads = traits.hardware ? 64 : 4;
  const plan = { columns, width, factors, wideColumns, mark: MARK, count, anchored, threads };
  // The shaders write all but the scales, the padding, and the marks' zeros.
  const zeros = { count, columns: wideColumns, centers: new Float64Array(count * wideColumns) };
  const blank = new PackedParameters(scoring.plan, filling.frame, zeros).values;
  const record = (tiles: readonly Tile[], parameters: Tensor): Tensor => {
    const [{ gpu }] = tiles;
    const tensors = {
      parameters,
      gaps: gpu.upload(gapsOf(filling), [columns, 2]),
      wide: gpu.upload(blank, [blank.length]),
      levels: gpu.scratch([columns]),
    };
    for (const [shader, groups] of shaders.widen) gpu.dispatch(shader(plan), [groups], tensors);
    const wideTotals = pass.record(tiles, tensors.wide);
    const totals = gpu.scratch([4 * (1 + count * recordSize(columns, second))]);
    const terms = gpu.scratch([count + 1, 4]);
    gpu.dispatch(shaders.narrow(plan), [count], { ...tensors, wideTotals, totals, terms });
    recordSum(gpu, traits, terms, totals);
    return totals;
  };
  const own = { ...scoring, plan: { ...scoring.plan, columns } };
  return { scoring: own, second, anchored, cost: summingCost(pass), record };
}
