import { GaussianMixture } from 'gpu-em';

/** A cloud: its share, its centre, its long and short standard deviations, and its tilt in degrees. */
type Cloud = [weight: number, x: number, y: number, long: number, short: number, tilt: number];

function drawFrom(rows: number, clouds: Cloud[]): number[][] {
  const total = clouds.reduce((sum, [weight]) => sum + weight, 0);
  const mixture = GaussianMixture.fromParameters({
    weights: clouds.map(([weight]) => weight / total),
    means: clouds.map(([, x, y]) => [x, y]),
    covariances: clouds.map(([, , , long, short, tilt]) => {
      const [cos, sin] = [Math.cos((tilt * Math.PI) / 180), Math.sin((tilt * Math.PI) / 180)];
      const cross = (long ** 2 - short ** 2) * cos * sin;
      return [
        [(long * cos) ** 2 + (short * sin) ** 2, cross],
        [cross, (long * sin) ** 2 + (short * cos) ** 2],
      ];
    }),
  });
  return mixture.sample(rows).samples.to2DArray();
}

const TILTED: Cloud[] = [
  [3, 26, 42, 9, 2.4, 35],
  [3, 41, 27, 10, 2.2, 35],
  [2, 65, 42, 6.5, 2.6, -50],
  [2, 61, 15, 5, 3.6, 0],
  [1, 13, 15, 2.8, 2.8, 0],
];

const ROUND: Cloud[] = [
  [1, 18, 18, 4, 4, 0],
  [1, 22, 43, 4.5, 4.5, 0],
  [1, 41, 30, 4, 4, 0],
  [1, 61, 44, 4, 4, 0],
  [1, 60, 17, 5, 5, 0],
];

const SPIRAL = Array.from({ length: 120 }, (_, i): Cloud => {
  const [angle, radius] = [i / 12, 4 + i / 5];
  return [radius, 42 + 1.25 * radius * Math.cos(angle), 30 + radius * Math.sin(angle), 1.1, 1.1, 0];
});

export interface Sample {
  readonly title: string;
  rows(): number[][];
}

export const SAMPLES: Record<string, Sample> = {
  tilted: { title: 'Five tilted clouds', rows: () => drawFrom(1500, TILTED) },
  round: { title: 'Five round clouds', rows: () => drawFrom(1000, ROUND) },
  spiral: { title: 'A spiral', rows: () => drawFrom(1500, SPIRAL) },
  large: { title: '200,000 points, for a race', rows: () => drawFrom(200_000, TILTED) },
  drawn: { title: 'Draw your own', rows: () => [] },
};
