import { expect } from 'chai';
import { GaussianMixture, KMeans, upload } from '../../src/index.js';
import { connect, serve } from '../../src/node/cluster/index.js';
import { onEach } from '../support/backends.js';
import { useCluster } from '../support/cluster.js';
import { quiet } from '../support/data.js';
import { expectClose, expectRejection } from '../support/expect.js';

const repeat = (values, times) => Array.from({ length: times }, () => values).flat();
const near = repeat([0, 1, 10, 11], 25);
const inColumn = (values) => values.map((value) => [value]);
const REFUSAL = /Column \d \(counted from 0\).*float32.*'cpu'/;

/** Each gives rows, a start, and perhaps weights, for outliers at `far`. */
const TABLES = {
  'one outlier': (far) => [inColumn([...near, far]), inColumn([0, 11, far])],
  'one below': (far) => [inColumn([-far, ...near]), inColumn([0, 11, -far])],
  'one on either side': (far) => [inColumn([...near, far, -far]), inColumn([0, 11, far, -far])],
  'mostly equal rows': (far) => [
    inColumn([...repeat([0], 200), ...near, far]),
    inColumn([0, 11, far]),
  ],
  'a period that a sample would match': (far) => [
    inColumn([...repeat(near, 10), far]),
    inColumn([0, 11, far]),
  ],
  'mostly one far value': (far) => [
    inColumn([...repeat([far], 150), ...near]),
    inColumn([0, 11, far]),
  ],
  'an outlier in another column': (far) => [
    [...near.map((x) => [x, 0]), [0, far]],
    [
      [0, 0],
      [11, 0],
      [0, far],
    ],
  ],
  'a light outlier': (far) => [
    inColumn([...near, far]),
    inColumn([0, 11, far]),
    [...near.map(() => 1e9), 1],
  ],
};

const kMeans = (centersInit, backend) =>
  new KMeans({ nClusters: centersInit.length, centersInit, maxIter: 2, tol: 0, backend });

async function uploaded(rows, backend, work) {
  const data = await upload(rows, { backend });
  try {
    return await work(data);
  } finally {
    data.dispose();
  }
}

onEach(
  'far outliers',
  (backend) => {
    const ways = {
      rows: (rows, fit) => fit(rows, backend),
      upload: (rows, fit) => uploaded(rows, backend, (data) => fit(data, 'auto')),
      stream: (rows, fit) => fit(() => [rows], backend),
      list: (rows, fit) => fit(rows, ['cpu', backend]),
    };

    for (const [title, tableAt] of Object.entries(TABLES)) {
      it(`gives the right centres or refuses, with ${title}`, async () => {
        for (const far of [1e15, 1e18, 1e21, 1e25, 1e27, 1e37, 1e100]) {
          const [rows, start, sampleWeight] = tableAt(far);
          const fit = (data, device) => kMeans(start, device).fit(data, { sampleWeight, ...quiet });
          const expected = await fit(rows, 'cpu');
          const mayRefuse = far > (start[0].length > 1 ? 1e18 : 1e24);
          for (const [way, run] of Object.entries(ways)) {
            const model = await run(rows, fit).catch((error) => {
              expect(mayRefuse, `${way} refused ${far}: ${error.message}`).to.equal(true);
              expect(error.message).to.match(REFUSAL);
            });
            if (!model) continue;
            expect(model.labels, `${way} at ${far}`).to.deep.equal(expected.labels);
            expectClose(model.centers, expected.centers, 1e-4);
          }
        }
      });
    }

    it('gives the right mixture up to where it refuses', async () => {
      for (const far of [1e22, 1e26, 3e26, 1e27, 1e28]) {
        const options = { nComponents: 3, meansInit: inColumn([0, 11, far]), backend };
        await new GaussianMixture(options).fit([...near, far], quiet).then(
          ({ means, covariances }) =>
            expectClose([means, covariances.slice(0, 2)], [0.5, 10.5, far, 0.25, 0.25], 1e-3),
          ({ message }) => expect(far > 1e26 && REFUSAL.test(message), message).to.equal(true),
        );
      }
    });

    it('refuses to predict with a loaded mixture that it cannot tell apart', async () => {
      const options = { nComponents: 3, meansInit: inColumn([0, 11, 1e37]) };
      const saved = JSON.stringify(await new GaussianMixture(options).fit([...near, 1e37], quiet));
      const prediction = GaussianMixture.load(saved, { backend }).predict([10]);
      await expectRejection(prediction, 'BackendError', REFUSAL);
    });

    it('takes rows of probabilities, however small most are', async () => {
      const rows = near.map((x, i) => [0, 1, 2].map((d) => (i % 3 === d ? 1 : 1e-40 * (x + 1))));
      const { labels } = await kMeans(rows.slice(0, 3), backend).fit(rows, quiet);
      expect([...labels]).to.deep.equal(rows.map((_, i) => i % 3));
    });

    it('refuses to predict with loaded centres that it cannot tell apart', async () => {
      const load = async (start) =>
        KMeans.load(JSON.stringify(await kMeans(inColumn(start)).fit([...near, 1e37], quiet)), {
          backend,
        });
      await expectRejection((await load([0, 11, 1e37])).predict([10]), 'BackendError', REFUSAL);
      expect([...(await (await load([0, 1e37])).predict([10, 1e37]))]).to.deep.equal([0, 1]);
    });
  },
  ['headlessgl', 'webgpu'],
);

describe("far outliers under 'auto'", () => {
  for (const [title, tableAt] of Object.entries(TABLES)) {
    it(`stay on the CPU, with ${title}`, async () => {
      const [rows, , sampleWeight] = tableAt(1e37);
      for (const data of [rows, () => [rows]]) {
        // This pipeline takes any GPU, however small the job.
        const model = new GaussianMixture({ pipeline: 'staged' });
        await model.fit(data, { sampleWeight, ...quiet });
        expect(model.backend).to.equal('cpu');
        expect(JSON.stringify(model.warnings)).to.not.match(/Starting again/);
      }
    });
  }
});

onEach(
  'an outlier in a shard of its own',
  (backend) => {
    const cluster = useCluster();
    const fit = async (far) => {
      const { url: redis } = cluster.redis;
      const shards = [
        { name: `near ${far}`, data: near },
        { name: `far ${far}`, data: [far] },
      ];
      const server = await serve({ redis, shards, backend: backend.name });
      try {
        const data = await connect({ redis, shards: shards.map(({ name }) => name) });
        return await kMeans(inColumn([0, 11, far])).fit(data, quiet);
      } finally {
        await server.close();
      }
    };

    it('does not blur the other shard', async () => {
      expectClose((await fit(1e15)).centers, [0.5, 10.5, 1e15], 1e-4);
    });

    it('is refused where float32 would lose the other shard', () =>
      expectRejection(fit(1e37), 'BackendError', REFUSAL));
  },
  ['webgpu'],
);
