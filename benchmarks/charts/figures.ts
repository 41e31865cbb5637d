// Which charts there are. `recorded(suite)` gives a suite's rows and its hardware.
import { bars, lines } from './shapes.js';

const OURS = ['auto', 'cpu', 'wasm', 'webgpu', 'headlessgl'];

const pointsOf = (rows, field) => rows.map(({ on, x, [field]: y }) => ({ on, x, y }));

/** Only where the reference was measured. */
function speedUps(rows) {
  return rows.flatMap(({ on, x, ms }) => {
    const reference = rows.find((row) => row.on === 'reference' && row.x === x);
    return reference && on !== 'reference' ? [{ on, x, y: reference.ms / ms }] : [];
  });
}

export function figuresOf(recorded) {
  const experiment = (suite, name) => {
    const { rows, hardware } = recorded(suite);
    return { hardware, rows: rows.filter((row) => row.experiment === name) };
  };

  const peers = (suite, title) => bars({ title, ...recorded(suite) }, (on) => OURS.includes(on));

  const times = (suite, name, labels, y = 'ms for an iteration') => {
    const { rows, hardware } = experiment(suite, name);
    return lines({ hardware, ...labels }, [{ y, points: pointsOf(rows, 'ms') }]);
  };

  const scaling = (axis, x, base) => {
    const { rows: ours, hardware } = experiment('scaling', axis);
    const reference = recorded('reference');
    const theirs = ours.flatMap((point) =>
      reference.rows
        .filter(({ on, work }) => on === 'reference' && work === point.work)
        .map((row) => ({ ...row, x: point.x })),
    );
    const rows = reference.hardware === hardware ? [...ours, ...theirs] : ours;
    return lines({ title: `A diagonal mixture against ${axis}`, hardware, x, base }, [
      { y: 'ms for an iteration', points: pointsOf(rows, 'ms') },
      { y: 'GFLOP/s', points: pointsOf(rows, 'gflops') },
      { y: 'times the speed of the reference', points: speedUps(rows) },
    ]);
  };

  const rowsOf32 = 'rows, with 32 columns and 32 components';
  return {
    'gpu-peers': peers('gpu-peers', 'Beside PyTorch'),
    'scikit-learn': peers('scikit-learn', 'Beside scikit-learn'),
    'npm-peers': peers('npm-peers', 'Without a GPU, beside npm'),
    'scaling-rows': scaling('N', 'rows', 10),
    'scaling-components': scaling('M', 'components', 2),
    'scaling-columns': scaling('D', 'columns', 2),
    'tile-size': times('tile-size', 'tile size', {
      title: 'Tile size',
      x: 'rows in a tile',
      base: 2,
    }),
    layout: times(
      'layout',
      'layout',
      { title: 'Coalesced and strided reads', x: 'columns', base: 2 },
      'ms for a launch',
    ),
    pipelines: times('variants', 'pipelines', { title: 'Staged and fused', x: rowsOf32 }),
    'back-ends': times('variants', 'back ends', { title: 'GPU back ends', x: rowsOf32 }),
    'mean-shift': times(
      'mean-shift',
      'mean shift',
      { title: 'Gaussian mean shift', x: 'points' },
      'ms for a fit of 2 iterations',
    ),
    auto: times(
      'auto',
      'auto',
      { title: 'The first fit in a process', x: 'rows, with 8 columns and 8 components' },
      'ms for a fit of 10 iterations',
    ),
  };
}
