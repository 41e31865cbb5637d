const PALETTE = [
  [66, 99, 235],
  [240, 140, 0],
  [12, 166, 120],
  [214, 51, 108],
  [132, 76, 220],
  [21, 170, 191],
  [130, 170, 20],
  [150, 95, 60],
  [235, 110, 200],
  [40, 60, 110],
];

export const UNASSIGNED = '#8e98b0';

export function clusterColor(cluster: number): string {
  return `rgb(${PALETTE[cluster % PALETTE.length].join()})`;
}

/** The clusters' colours, mixed in those shares. */
export function blendedColor(shares: number[]): string {
  const channel = (c: number): number =>
    Math.round(shares.reduce((sum, share, k) => sum + share * PALETTE[k % PALETTE.length][c], 0));
  return `rgb(${[0, 1, 2].map(channel).join()})`;
}
