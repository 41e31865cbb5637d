import { GaussianMixture } from 'gpu-em';
import { Contents } from '../page/contents.js';
import { seededRandom } from '../page/random.js';
import { TableSource } from '../table/source.js';
import { type PointsSource, sheetOf } from './dataset.js';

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

/** Made-up customers in three segments, with different units, gaps and a category. */
function customersCsv(): string {
  const plans = [
    ['free', 'free', 'free', 'solo'],
    ['solo', 'solo', 'team', 'free'],
    ['team', 'team', 'team', 'solo'],
  ];
  const { samples: rows, labels } = GaussianMixture.fromParameters({
    covarianceType: 'diag',
    weights: [0.45, 0.33, 0.22],
    means: [
      [27, 32_000, 18, 24],
      [41, 58_000, 9, 75],
      [54, 88_000, 22, 130],
    ],
    covariances: [
      [3, 6000, 4, 6],
      [6, 9000, 2.5, 15],
      [7, 13_000, 5, 24],
    ].map((spreads) => spreads.map((spread) => spread ** 2)),
  }).sample(600);
  const random = seededRandom();
  const lines = rows.to2DArray().map((row, i) => {
    const [age, income, visits, basket] = row.map(Math.round);
    const plan = plans[labels[i]][Math.floor(4 * random())];
    return [i + 1, age, random() < 0.05 ? '' : income, visits, basket, plan].join();
  });
  return ['id,age,income,visits,basket,plan', ...lines].join('\n');
}

function sample(name: string, rows: number, clouds: Cloud[]): PointsSource {
  return { name, read: async () => sheetOf(drawFrom(rows, clouds)) };
}

export function samples(): PointsSource[] {
  return [
    sample('Five tilted clouds', 1500, TILTED),
    sample('Five round clouds', 1000, ROUND),
    sample('A spiral', 1500, SPIRAL),
    sample('200,000 points, for a race', 200_000, TILTED),
    new TableSource(new Contents('Made-up customers', new Blob([customersCsv()]))),
  ];
}
