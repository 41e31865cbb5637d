import { expect } from 'chai';
import { GaussianMixture, upload } from '../../../src/index.js';
import { launchedDuring, onEach, withTile } from '../../support/backends.js';
import { blobs, mixtureStart, quiet } from '../../support/data.js';
import { expectClose } from '../../support/expect.js';

/** Three groups, and beside them a component for each of some handfuls of rows, fewer than the columns. */
function starved(columns, handfuls) {
  const { data, centers } = blobs({ rows: 700, columns, groups: 3, gap: 2 });
  const few = handfuls.map((rows, i) =>
    data.slice(10 * i, 10 * i + rows).map((row) => row.map((x, d) => x + (d === i ? 9 : 0))),
  );
  const beside = few.map(([row]) => row.map((value) => value + 0.5));
  return { data: [...data, ...few.flat()], centers: [...centers, ...beside] };
}

/** The last column is the sum of the first two. */
function collinear(columns) {
  const { data, centers } = blobs({ rows: 700, columns: columns - 1, groups: 3, gap: 1.5 });
  const withSum = (row) => [...row, row[0] + row[1]];
  return { data: data.map(withSum), centers: centers.map(withSum) };
}

/** One wide group and two tight ones, whose components begin wide and near the origin. */
function tight(columns) {
  const { data, centers } = blobs({ rows: 700, columns, groups: 3, gap: 1.5 });
  const shrunk = (row, i) =>
    row.map((value, d) => centers[i % 3][d] + (i % 3 ? 0.003 : 1) * (value - centers[i % 3][d]));
  return { data: data.map(shrunk), centers };
}

const diagonal = (problem) => ({ ...problem, covarianceType: 'diag' });

const PROBLEMS = {
  'diagonal components of 1 and 2 rows': diagonal(starved(17, [1, 2])),
  'the same where sums are sparse': diagonal(starved(81, Array(14).fill(1))),
  'full components whose sums are sparse': starved(24, Array(14).fill(2)),
  'diagonal components that turn out tight': diagonal(tight(16)),
  'components of 1, 2 and 4 rows': starved(6, [1, 2, 4]),
  'components of 3 and 9 rows in 19 columns': starved(19, [3, 9]),
  'a column that is the sum of two': collinear(5),
};

async function history({ data, centers, covarianceType = 'full' }, options, rows = data) {
  const steps = [];
  const onProgress = ({ objective }) => steps.push(objective);
  const start = mixtureStart(centers, options.covarianceType ?? covarianceType);
  const model = new GaussianMixture({ ...start, maxIter: 6, tol: 0, ...options });
  await model.fit(rows, { onProgress, ...quiet });
  // Densities are what a thin direction's variance shows in.
  const onHost = GaussianMixture.load(model.toJSON(), { backend: 'cpu' });
  return { steps, means: model.means, densities: await onHost.scoreSamples(data) };
}

onEach(
  'a large job with flat components',
  (whole) => {
    for (const [title, problem] of Object.entries(PROBLEMS)) {
      it(`follows the CPU without leaving the device: ${title}`, async () => {
        const backend = withTile(whole, { floats: 256 * 20, work: 2 ** 30 });
        const rows = await upload(problem.data, { backend });
        const { result, names } = await launchedDuring(backend, () =>
          history(problem, { backend }, rows),
        ).finally(() => rows.dispose());
        const exact = await history(problem, { backend: 'cpu' });
        expectClose(result.steps, exact.steps, 1e-5);
        expectClose(result.means, exact.means, 1e-4);
        expectClose(result.densities, exact.densities, 1e-3);
        const times = (name) => names.filter((other) => other === name).length;
        expect(times('a portable kernel')).to.equal(0);
        // Each pass adds up two matrices, and one that the host had asked for would lack an update.
        expect(times('add')).to.equal(2 * times('adopt'));
        expect(times('adopt')).to.be.within(7, 10);
      });
    }
  },
  ['webgpu with fast forms'],
);

onEach(
  'flat components that the host updates',
  (backend) => {
    for (const options of [{ covarianceType: 'tied' }, { regCovar: 1e-11 }, {}]) {
      it(`are summed by tuned shaders: ${JSON.stringify(options)}`, async () => {
        const problem = collinear(5);
        const { result, names } = await launchedDuring(backend, () =>
          history(problem, { ...options, maxIter: 25, backend }),
        );
        const exact = await history(problem, { ...options, maxIter: 25, backend: 'cpu' });
        expectClose(result.steps.at(-1), exact.steps.at(-1), options.regCovar ? 1e-2 : 1e-4);
        expect(names).to.include('listed sums').and.not.include('a portable kernel');
      });
    }
  },
  ['webgpu'],
);
