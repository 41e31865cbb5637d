import type { ComparedModel, Comparison } from '../fit/training.js';
import { axis, INK, type Panel, paletteColor } from './panel.js';

const SYMBOLS = ['circle', 'triangle', 'rect', 'diamond'];

/** The criterion against k, with a line for each type of covariance. */
export function curvePanel({ candidates, chosen, criterion, best }: Comparison): Panel {
  const pointOf = ({ k, diagnostics }: ComparedModel): (number | null)[] => [
    k,
    Number.isFinite(diagnostics[criterion]) ? diagnostics[criterion] : null,
  ];
  const types = [...new Set(candidates.map(({ type }) => type))];
  const lines = types.map((type, index) => ({
    type: 'line',
    name: type,
    color: paletteColor(index),
    // Fourteen colours alone are hard to tell apart.
    symbol: SYMBOLS[Math.floor(index / 4) % SYMBOLS.length],
    symbolSize: 6,
    data: candidates.filter((candidate) => candidate.type === type).map(pointOf),
  }));
  const ring = {
    type: 'scatter',
    symbolSize: 16,
    itemStyle: { color: 'transparent', borderColor: INK, borderWidth: 2, opacity: 1 },
    data: [pointOf(chosen)],
  };
  const choice = chosen.type ? `${chosen.k}, ${chosen.type}` : chosen.k;
  return {
    title: 'Choosing k',
    subtitle: `The ${best} ${criterion} is at k = ${choice}`,
    xAxis: axis('k', { minInterval: 1, splitNumber: 10, min: 'dataMin', max: 'dataMax' }),
    yAxis: axis(criterion),
    series: [...lines, ring],
    legend: types.filter((type) => type !== undefined),
  };
}
