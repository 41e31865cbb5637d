/** These can be read on both a light and a dark page. */
const FIRST_COLORS = [
  '#4c6ef5',
  '#f08c00',
  '#0ca678',
  '#e0407b',
  '#9a5fe8',
  '#15aabf',
  '#82aa14',
  '#a8703f',
  '#ee7fd0',
  '#d8bb00',
];

const SHAPES = [
  { symbol: 'circle', glyph: '●' },
  { symbol: 'triangle', glyph: '▲' },
  { symbol: 'rect', glyph: '■' },
  { symbol: 'diamond', glyph: '◆' },
];

const GOLDEN_ANGLE = 137.508;

export const UNASSIGNED = '#8e98b0';

/** No colour comes twice. Later ones go round the hues, at three lightnesses. */
export function clusterColor(cluster: number): string {
  const hue = (cluster * GOLDEN_ANGLE) % 360;
  return FIRST_COLORS[cluster] ?? `hsl(${hue.toFixed(1)}, 68%, ${[58, 38, 48][cluster % 3]}%)`;
}

/** The eye cannot keep many more than ten colours apart, so each ten have a shape too. */
export function clusterShape(cluster: number): (typeof SHAPES)[number] {
  return SHAPES[Math.floor(cluster / FIRST_COLORS.length) % SHAPES.length];
}
