import { ENTRY_CASES, imported } from './entry-cases.js';
import { itKeeps } from './expect-kept.js';
import { LIBRARY_CASES } from './library-cases.js';

const library = await imported(process.cwd());

describe("the release's exports", () => itKeeps('entries', ENTRY_CASES, process.cwd()));

describe("the release's results", () => itKeeps('library', LIBRARY_CASES, library));
