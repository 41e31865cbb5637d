import { type ParameterShape, parameterLayout, vectorsIn } from '../layout.js';
import type { GapPlan } from './plan.js';

/** Defines where each parameter lies, as `ownPoint(k, d)`, `wideBias(k)` and so on. */
function placesIn(name: string, shape: ParameterShape): string {
  const { factors, biases, norms, columnFacts, anchors } = parameterLayout(shape);
  return `
    fn ${name}Point(k: u32, d: u32) -> u32 { return d * ${shape.width} + k; }
    fn ${name}Factor(k: u32, d: u32) -> u32 { return ${4 * factors} + d * ${shape.width} + k; }
    fn ${name}Anchor(k: u32, d: u32) -> u32 { return ${4 * anchors} + k * ${4 * vectorsIn(shape.columns)} + d; }
    fn ${name}Bias(k: u32) -> u32 { return ${4 * biases} + k; }
    fn ${name}Norm(k: u32) -> u32 { return ${4 * norms} + k; }
    fn ${name}Scale(d: u32) -> u32 { return ${4 * columnFacts} + d; }`;
}

/** What every shader for gaps begins with. */
export function places(plan: GapPlan): string {
  return `
    const MARK = ${plan.mark}.0;
    ${placesIn('own', plan)}
    ${placesIn('wide', { ...plan, columns: plan.wideColumns })}
    fn markOf(d: u32) -> u32 { return u32(gaps[d].y); }
    fn toFill(k: u32, d: u32) -> f32 { return gaps[d].x - parameters[ownPoint(k, d)]; }`;
}
