import { expect } from 'chai';
import { CholeskyDecomposition, inverse, Matrix } from 'ml-matrix';
import { FuzzyCMeans } from '../../../src/index.js';
import { isFloat64, onEach } from '../../support/backends.js';
import { blobs, quiet } from '../../support/data.js';
import { expectClose, expectInputError } from '../../support/expect.js';

const data = blobs({ rows: 300, columns: 3, groups: 3 }).data.map(([a, b, c]) => [
  1e3 * a + 5e6,
  a + b,
  (b - c) / 50,
]);
const codes = (model) => model.warnings.map(({ code }) => code);

/** The matrix that whitens the rows from the right. */
function whitener(metric) {
  const centred = new Matrix(data).center('column');
  const covariance = centred.transpose().mmul(centred).div(data.length);
  const kept = metric === 'diagonal' ? Matrix.diag(covariance.diag()) : covariance;
  return inverse(new CholeskyDecomposition(kept).lowerTriangularMatrix).transpose();
}

onEach('FuzzyCMeans', (backend) => {
  const tolerance = isFloat64(backend) ? 1e-8 : 1e-4;
  const fit = (options, rows, settings) =>
    new FuzzyCMeans({ backend, ...options }).fit(rows, { ...quiet, ...settings });

  for (const metric of ['diagonal', 'mahalanobis']) {
    const options = { nClusters: 3, maxIter: 6, tol: 0 };

    it(`gives with the ${metric} metric what the Euclidean one gives on whitened data`, async () => {
      const whiten = (rows) =>
        new Matrix(rows).subRowVector(data[0]).mmul(whitener(metric)).to2DArray();
      const fitted = await fit({ ...options, metric }, data);
      const plain = await fit(options, whiten(data));
      const loaded = FuzzyCMeans.load(JSON.stringify(fitted), { backend });
      expectClose(
        [whiten(fitted.centers), fitted.objective, fitted.xieBeni],
        [plain.centers, plain.objective, plain.xieBeni],
        tolerance,
      );
      expectClose(
        (await loaded.memberships(data)).data,
        (await plain.memberships(whiten(data))).data,
        tolerance,
      );
      expect(fitted.labels).to.deep.equal(plain.labels);
    });

    it(`lets a constant column add nothing to the ${metric} metric`, async () => {
      const wider = await fit(
        { ...options, metric },
        data.map((row) => [42, ...row]),
      );
      expectClose(wider.objective, (await fit({ ...options, metric }, data)).objective, tolerance);
    });
  }

  it('lets a dependent column add nothing to the mahalanobis metric', async () => {
    const options = { nClusters: 3, maxIter: 6, tol: 0, metric: 'mahalanobis' };
    const wider = await fit(
      options,
      data.map((row) => [...row, row[1] - 7 * row[2]]),
    );
    expectClose(wider.objective, (await fit(options, data)).objective, tolerance);
  });

  it('gives the memberships and figures of the formulas', async () => {
    // Symmetry keeps both weighted medians where they start.
    const model = await fit({ metric: 'manhattan', centersInit: [[0], [4]] }, [0, 1, 3, 4], {
      sampleWeight: [3, 1, 1, 3],
    });
    expect(model.centers).to.deep.equal([[0], [4]]);
    expectClose((await model.memberships([0, 1, 2])).data, [1, 0, 0.75, 0.25, 0.5, 0.5], tolerance);
    expectClose(
      [model.objective, model.partitionCoefficient, model.xieBeni],
      [1.5, 7.25 / 8, 1.5 / 8 / 4],
      tolerance,
    );
  });

  it('keeps u^m in range at a high fuzziness', async () => {
    const options = {
      nClusters: 6,
      fuzziness: 55,
      maxIter: 2,
      tol: 0,
      centersInit: [[1], [2], [4], [6], [8], [9]],
    };
    const rows = [0.2, 1.3, 2.7, 3.1, 4.9, 5.5, 7.2, 8.4, 9.9];
    expectClose(
      (await fit(options, rows)).centers,
      (await fit({ ...options, backend: 'reference' }, rows)).centers,
      10 * tolerance,
    );
  });

  it('draws a stranded centre back, however faint its pull', async () => {
    const model = await fit({ fuzziness: 1.1, centersInit: [[1], [1000]] }, [0, 1, 2, 10, 11, 12]);
    expectClose(model.centers, [[1], [11]], 1e-4);
  });

  it('warns when noise draws every centre to the mean', async () => {
    const noise = blobs({ rows: 100, columns: 64, groups: 1 }).data;
    expect(codes(await fit({ nClusters: 3 }, noise))).to.include('collapsed');
  });

  it('shares rows evenly between equal centres, warns, and saves', async () => {
    const model = await fit({ nClusters: 2 }, [5, 5, 5]);
    expectClose((await model.memberships([5, 6])).data, [0.5, 0.5, 0.5, 0.5], tolerance);
    expect(codes(model)).to.include('degenerate');
    expect(FuzzyCMeans.load(JSON.stringify(model)).xieBeni).to.equal(Infinity);
  });
});

describe('FuzzyCMeans', () => {
  it('refuses a fuzziness of 1', () => {
    expectInputError(() => new FuzzyCMeans({ fuzziness: 1 }), /fuzziness must be a number above 1/);
  });
});
