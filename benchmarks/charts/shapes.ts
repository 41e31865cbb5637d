// The two kinds of chart, as ECharts options. Each is undefined when it has nothing to show.

/** Okabe and Ito's palette, which colour-blind readers can tell apart. */
const COLOURS = ['#0072b2', '#d55e00', '#009e73', '#cc79a7', '#e69f00', '#56b4e9'];
const PANEL = 380;

const unique = (values) => [...new Set(values)];
const short = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
const plain = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 3 });

const heading = (text, subtext) => ({
  text,
  subtext,
  left: 12,
  top: 8,
  textStyle: { fontSize: 15 },
});

function logAxis(name, gridIndex, nameGap, more) {
  const axisLabel = { formatter: (value) => short.format(value) };
  return { type: 'log', name, nameLocation: 'middle', nameGap, gridIndex, axisLabel, ...more };
}

/** Panels side by side, on logarithmic axes. A panel has a `y` label and `points` of { on, x, y }. */
export function lines({ title, hardware, x, base = 10 }, allPanels) {
  const panels = allPanels.filter(({ points }) => points.length > 0);
  if (panels.length === 0) return undefined;
  const names = unique(panels.flatMap(({ points }) => points.map(({ on }) => on)));
  const width = Math.max(PANEL * panels.length, 640);
  const step = width / panels.length;
  const series = panels.flatMap(({ points }, i) =>
    names.map((name, n) => ({
      type: 'line',
      name,
      color: COLOURS[n],
      xAxisIndex: i,
      yAxisIndex: i,
      data: points
        .filter(({ on }) => on === name)
        .map((point) => [point.x, point.y])
        .sort(([a], [b]) => a - b),
    })),
  );
  const option = {
    title: heading(title, hardware),
    legend: { bottom: 6 },
    grid: panels.map((_, i) => ({ left: i * step + 70, width: step - 95, top: 75, bottom: 80 })),
    xAxis: panels.map((_, i) => logAxis(x, i, 28, { logBase: base })),
    yAxis: panels.map(({ y }, i) => logAxis(y, i, 45)),
    series,
  };
  return { width, height: 380, option };
}

/** A group of bars for each piece of work, scaled to its slowest contender, with the times written. */
export function bars({ title, hardware, rows }, isOurs) {
  if (rows.length === 0) return undefined;
  const entries = unique(rows.map(({ work }) => work)).flatMap((work) => {
    const group = rows.filter((row) => row.work === work);
    const slowest = Math.max(...group.map(({ ms }) => ms));
    const ofGroup = group.map(({ on, ms }) => ({
      name: isOurs(on) ? `gpu-em, ${on}` : on,
      value: ms / slowest,
      itemStyle: { color: isOurs(on) ? COLOURS[0] : '#aaa' },
      label: { formatter: `${plain.format(ms)} ms` },
    }));
    return [{ name: '', value: 0, label: { formatter: work, fontWeight: 'bold' } }, ...ofGroup];
  });
  const option = {
    title: heading(title, hardware),
    grid: { left: 240, right: 90, top: 60, bottom: 12 },
    xAxis: { type: 'value', max: 1, show: false },
    yAxis: { type: 'category', inverse: true, data: entries.map(({ name }) => name) },
    series: { type: 'bar', data: entries, label: { show: true, position: 'right' } },
  };
  return { width: 820, height: 72 + 22 * entries.length, option };
}
