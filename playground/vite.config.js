import { readFileSync } from 'node:fs';

/** Vite lists the packages that it bundles, and cannot see GPU.js inside the library. */
const libraryLicenses = {
  name: 'library-licenses',
  generateBundle() {
    const source = readFileSync(new URL('../dist/LICENSES.txt', import.meta.url));
    this.emitFile({ type: 'asset', fileName: 'LICENSES-gpu-em.txt', source });
  },
};

export default {
  // Relative links, so that dist/ can be hosted under any path.
  base: './',
  plugins: [libraryLicenses],
  build: { chunkSizeWarningLimit: 1000, license: { fileName: 'LICENSES.md' } },
};
