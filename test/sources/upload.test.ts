import { expect } from 'chai';
import { GaussianMixture, KMeans, upload } from '../../src/index.js';
import { FAST, onEach } from '../support/backends.js';
import { flatBlobs } from '../support/data.js';
import { expectClose, expectRejection } from '../support/expect.js';

const rows = () => flatBlobs({ rows: 500, columns: 3, groups: 3 }).data;

onEach(
  'upload',
  (backend) => {
    afterEach(() => expect(backend.gpu?.pool.heldFloats ?? 0).to.equal(0));

    it('serves many models from its own copy', async () => {
      const input = rows();
      const uploaded = await upload(input, { backend });
      input.data.fill(0);
      const sampleWeight = Array.from({ length: 500 }, (_, i) => i % 3);
      const mixture = await new GaussianMixture({ nComponents: 3 }).fit(uploaded, { sampleWeight });
      const direct = await new GaussianMixture({ nComponents: 3, backend }).fit(rows(), {
        sampleWeight,
      });
      const labels = await new KMeans({ nClusters: 3 }).fitPredict(uploaded);
      uploaded.dispose();
      expect(mixture.backend).to.equal(backend.name);
      expectClose(mixture.means, direct.means, 1e-4);
      expect(labels).to.deep.equal(await new KMeans({ nClusters: 3, backend }).fitPredict(rows()));
    });

    it('lets a running fit finish after dispose, and refuses the next', async () => {
      const uploaded = await upload(rows(), { backend });
      const model = await new KMeans({ nClusters: 3 }).fit(uploaded, {
        onProgress: () => uploaded.dispose(),
      });
      expect(model.inertia).to.equal(
        (await new KMeans({ nClusters: 3, backend }).fit(rows())).inertia,
      );
      await expectRejection(model.predict(uploaded), 'InputError', /disposed/);
    });

    it('is refused by a model that names another back end', async () => {
      const uploaded = await upload(rows(), { backend });
      await expectRejection(
        new KMeans({ backend: 'reference' }).fit(uploaded),
        'InputError',
        /uploaded to/,
      );
      uploaded.dispose();
    });
  },
  FAST,
);
