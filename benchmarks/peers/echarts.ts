import { hasPackage } from './install.js';

export async function drawSvg({ width, height, option }) {
  if (!hasPackage('echarts')) throw new Error('Run npm ci --ignore-scripts in benchmarks/peers');
  const { init } = await import('echarts');
  const chart = init(null, null, { renderer: 'svg', ssr: true, width, height });
  chart.setOption({ animation: false, backgroundColor: '#fff', ...option });
  const svg = chart.renderToSVGString();
  chart.dispose();
  return svg;
}
