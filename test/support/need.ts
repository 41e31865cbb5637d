import { existsSync } from 'node:fs';

/** Skips the suite or test, saying how to get the file that it needs. In CI, that is a failure. */
export function need(suite, path, remedy) {
  if (path && existsSync(path)) return;
  if (process.env.CI === 'true') throw new Error(remedy);
  console.error(`Skipping. ${remedy}`);
  suite.skip();
}
