/** One chart of a plot, as parts of an ECharts option. */
export interface Panel {
  readonly title: string;
  readonly subtitle: string;
  readonly xAxis: object;
  readonly yAxis: object;
  readonly series: object[];
  readonly background?: string;
  /** The names of the series to explain. */
  readonly legend: string[];
}

/** Okabe and Ito's colours, which colour-blind readers can tell apart, and then some more. */
const PALETTE = [
  ...['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'],
  ...['#7b4fc4', '#8c6d46', '#94b51c', '#c2185b'],
];

export const INK = '#333';

export function paletteColor(index: number): string {
  return PALETTE[index] ?? `hsl(${(index * 137.5) % 360}, 60%, 48%)`;
}

export function axis(name: string, more?: object): object {
  return {
    type: 'value',
    scale: true,
    name: name.length > 60 ? `${name.slice(0, 60)}…` : name,
    nameLocation: 'middle',
    nameGap: 30,
    nameTextStyle: { color: INK, fontSize: 13 },
    axisLine: { show: false },
    axisTick: { show: false },
    axisLabel: { hideOverlap: true },
    splitLine: { lineStyle: { color: '#eee' } },
    ...more,
  };
}
