import { createRequire } from 'node:module';
import { itKeeps } from './expect-kept.js';
import { LIBRARY_CASES } from './library-cases.js';

// Its build renames properties, and must spare each one that users or saved models know.
const library = createRequire(import.meta.url)('gpu-em/legacy');

describe("the release's results, from the script tag", () =>
  itKeeps('library', LIBRARY_CASES, library));
