export default {
  // Relative links, so that dist/ can be hosted under any path.
  base: './',
  build: { chunkSizeWarningLimit: 1000, license: { fileName: 'LICENSES.md' } },
};
